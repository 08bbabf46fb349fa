// Not history: the best schedule that dapsim knows for Grother's nets, on the same machine.
#include <algorithm>
#include <cmath>

#include <fmt/format.h>

#include <dapsim/mlp/net/passes.hpp>
#include <dapsim/mlp/synthetic_digits.hpp>
#include <dapsim/study/reproduce/sections.hpp>
#include <dapsim/study/text.hpp>

namespace dapsim {
namespace {

struct ForwardSchedule {
  Kernel kernel = Kernel::automatic;
  bool spread_inputs = false;
  bool spread_outputs = false;

  void run(Emulator& emulator, const Network& network, const Bundle& weights, View inputs,
           MutableView outputs) const {
    Passes(emulator, network, kernel)
        .forward(weights, spread_inputs ? inputs.as_spread() : inputs,
                 spread_outputs ? outputs.as_spread() : outputs);
  }

  Tally count(const Machine& machine, Format format, const Network& network, Index patterns) const {
    Emulator emulator(machine, {.format = format, .engine = Engine::count});
    run(emulator, network, network.zero_weights(emulator), shape_only(network.inputs(), patterns),
        shape_only(network.outputs(), patterns));
    return emulator.ledger().total();
  }
};

/// The patterns are resident in whichever layout suits the schedule, as Grother's were in his.
ForwardSchedule best_schedule(const Machine& machine, Format format, const Network& network, Index patterns) {
  const std::array<ForwardSchedule, 4> schedules{{{},
                                                  {.spread_inputs = true},
                                                  {.spread_outputs = true},
                                                  {.spread_inputs = true, .spread_outputs = true}}};
  return std::ranges::min(schedules, {}, [&](const ForwardSchedule& schedule) {
    return schedule.count(machine, format, network, patterns).cycles();
  });
}

Claim schedule_claim(const RunSetup& setup, std::string_view sizes, Index patterns, Ledger& ledger) {
  const Format format = setup.emulator.format;
  const Network network = parse_network(sizes);
  const auto microseconds = [=](const Machine& machine, Cycles cycles) {
    return machine.seconds(cycles) * 1e6 / static_cast<double>(patterns);
  };
  const bool usual = patterns == timed_patterns;
  Claim claim =
      measured({fmt::format("best-{}{}", sizes, usual ? "" : fmt::format("-batch-{}", patterns)),
                fmt::format("{}{}", sizes, usual ? "" : fmt::format(", {} patterns", grouped(patterns))),
                std::nullopt, "µs", "not historical"},
               setup.machine, [=](const Machine& machine) {
                 return microseconds(machine, best_schedule(machine, format, network, patterns)
                                                  .count(machine, format, network, patterns)
                                                  .cycles());
               });

  const Bundle weights = network.random_weights(setup.seed);
  const Matrix inputs = synthetic_digits(network.inputs(), patterns, setup.seed).inputs;
  const auto outputs_of = [&](const ForwardSchedule& schedule) {
    Emulator emulator(setup.machine, setup.emulator);
    Matrix outputs = emulator.matrix(network.outputs(), patterns);
    schedule.run(emulator, network, weights, inputs, outputs);
    ledger.add(emulator.ledger(), 1);
    return std::pair(std::move(outputs), emulator.ledger().total().rounded());
  };
  const auto [expected, outer] = outputs_of({Kernel::outer});
  const auto [outputs, best] = outputs_of(best_schedule(setup.machine, format, network, patterns));
  float difference = 0;
  for (Index i = 0; i < outputs.values().size(); ++i)
    difference = std::max(difference, std::abs(outputs.values()[i] - expected.values()[i]));

  const Cycles bound = best.cycles(Cause::arithmetic);
  claim.modelled = microseconds(setup.machine, best.cycles());
  claim.extras = {{"ratio", outer.cycles() / best.cycles()},
                  {"bound", microseconds(setup.machine, bound)},
                  {"bound_ratio", outer.cycles() / bound},
                  {"largest_difference", difference}};
  claim.verdict =
      fmt::format("{:.2f}x outer; bound {} µs, {:.2f}x; {}", outer.cycles() / best.cycles(),
                  figure(microseconds(setup.machine, bound)), outer.cycles() / bound,
                  difference == 0 ? "same bits" : fmt::format("values within {:.0e}", difference));
  return claim;
}

}  // namespace

Section schedule_claims(const RunSetup& setup, Ledger& ledger) {
  constexpr Index long_batch = 8 * timed_patterns;
  Section section{"Not historical: the best schedule found, on the same machine"};
  for (const PostedNet& posted : posted_nets)
    section.claims.push_back(schedule_claim(setup, posted.sizes, timed_patterns, ledger));
  section.claims.push_back(schedule_claim(setup, posted_nets[0].sizes, long_batch, ledger));
  section.notes.emplace_back(
      "This is --kernel auto, with the patterns resident in the layout that suits it; 'cost --kernel auto' "
      "also charges for changing to that. It may put a pattern on each PE, or share each "
      "broadcast among many sheets. The bound is the schedule's arithmetic alone, as if moving data were "
      "free. Its outputs are checked against the outer product's.");
  return section;
}

}  // namespace dapsim
