// Grother's claims about algorithms that counting alone can test. Nothing was fitted to them.
#include <fmt/format.h>

#include <dapsim/cli/reproduce/claim.hpp>
#include <dapsim/cli/text.hpp>
#include <dapsim/kernels/transpose.hpp>
#include <dapsim/mlp/cost.hpp>

namespace dapsim::cli {
namespace {

constexpr double posted_ratio = 5;
// The post's words, as numbers to judge by.
constexpr double just_as_fast = 0.05;
constexpr double inexpensive_percent = 5;
constexpr double tiny_percent = 1;
constexpr double greatly = 2;

/// The weights of the largest net's first layer, on which transposition is tried.
constexpr Index hidden = 512;
constexpr Index inputs = 1024;

using Transposer = void (*)(Grid&, const Tiles&, const OutputTiles&);

Cycles transposition(const Machine& machine, Format format, Transposer transpose) {
  Grid grid(machine, {.format = format, .values = false});
  transpose(grid, {grid, shape_only(hidden, inputs)}, {grid, shape_only(inputs, hidden)});
  return grid.ledger().cycles();
}

Cycles quicker_transposition(const Machine& machine, Format format) {
  return std::min(transposition(machine, format, transpose_by_rows),
                  transposition(machine, format, transpose_by_halves));
}

Cycles product(const Machine& machine, Format format, Kernel kernel, View a) {
  Emulator emulator(machine, {.format = format, .engine = Engine::count});
  emulator.multiply(kernel, a, shape_only(a.cols, timed_patterns), shape_only(a.rows, timed_patterns));
  return emulator.ledger().cycles();
}

std::string verdict(bool holds) { return holds ? "holds" : "does not hold"; }

}  // namespace

double inner_over_outer(const Machine& machine, Format format, View weights) {
  return product(machine, format, Kernel::inner, weights) / product(machine, format, Kernel::outer, weights);
}

Section product_claims(const Setup& setup) {
  const Format format = setup.emulator.format;
  Section section{"Inner product's time over outer product's, for each layer's product alone"};
  for (const PostedNet& posted : posted_nets) {
    const Network network = parse_network(posted.sizes);
    for (const Network::Stage& stage : network.stages()) {
      const View weights = shape_only(stage.layer->outputs(), stage.layer->inputs());
      const std::string layer = stage.layer->describe();
      Claim claim = measured(
          {fmt::format("inner-over-outer-{}", layer), fmt::format("layer {}", layer), posted_ratio, "x",
           "independent"},
          setup.machine, [=](const Machine& machine) { return inner_over_outer(machine, format, weights); });
      claim.verdict = claim.modelled <= posted_ratio ? "within 'up to 5'" : "outer wins by more than posted";
      if (claim.modelled < 1) claim.verdict = "inner is quicker here";
      section.claims.push_back(std::move(claim));
    }
  }
  section.notes.emplace_back(
      "The post says that the outer product is up to 5 times quicker. The inner product pays one reduction "
      "for each row, so its handicap shrinks as the inputs outgrow the grid, and it never pays for padding a "
      "narrow layer.");
  return section;
}

Section backprop_claims(const Setup& setup) {
  const Format format = setup.emulator.format;
  const View weights = shape_only(hidden, inputs);
  Section section{"Backprop and transposition"};
  const auto add = [&](Claim claim, std::function<double(const Machine&)> measure, auto holds) {
    claim = measured(std::move(claim), setup.machine, std::move(measure));
    claim.verdict = verdict(holds(claim.modelled));
    section.claims.push_back(std::move(claim));
  };

  add(
      {"backward-without-transposition", "selecting rows, over transposing first", 1, "x", "independent"},
      [=](const Machine& machine) {
        const Cycles plain = product(machine, format, Kernel::outer, shape_only(inputs, hidden));
        return product(machine, format, Kernel::outer, weights.t()) /
               (quicker_transposition(machine, format) + plain);
      },
      [](double ratio) { return ratio <= 1 + just_as_fast; });
  add(
      {"transposition-share", "transposing is cheap beside the product", std::nullopt, "%", "independent"},
      [=](const Machine& machine) {
        return 100 * (quicker_transposition(machine, format) /
                      product(machine, format, Kernel::outer, weights.t()));
      },
      [](double share) { return share < inexpensive_percent; });
  add(
      {"transposition-power-of-two", "powers of two speed it greatly", std::nullopt, "x", "independent"},
      [=](const Machine& machine) {
        return transposition(machine, format, transpose_by_rows) /
               transposition(machine, format, transpose_by_halves);
      },
      [](double gain) { return gain >= greatly; });
  add(
      {"update-share", "the update is a tiny part of an epoch", std::nullopt, "%", "independent"},
      [=](const Machine& machine) {
        const Ledger epoch = price(machine, {.format = format}, parse_network(posted_nets[1].sizes),
                                   {PassKind::train, timed_patterns})
                                 .ledger;
        return 100 * (epoch.within("update").cycles() / epoch.cycles());
      },
      [](double share) { return share < tiny_percent; });
  section.notes.push_back(fmt::format(
      "Transposition is of a {}x{} matrix of weights, and the epoch is of {}, each with {} patterns. The "
      "model prices rows and columns alike, so selecting one for the other is free by assumption. The "
      "general transposition carries rows over the buses; the power-of-two one swaps halves along the links.",
      hidden, inputs, posted_nets[1].sizes, grouped(timed_patterns)));
  return section;
}

}  // namespace dapsim::cli
