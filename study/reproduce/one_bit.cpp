// The DAP without its coprocessor: Núñez and Fortes' fixed-point figures, and what the coprocessor bought.
#include <fmt/format.h>

#include <dapsim/mlp/cost.hpp>
#include <dapsim/simulator/bit/microcode.hpp>
#include <dapsim/simulator/machine_file.hpp>
#include <dapsim/study/reproduce/sections.hpp>
#include <dapsim/study/text.hpp>

namespace dapsim {
namespace {

constexpr std::string_view rated_net = "256:256:256";

struct PublishedRate {
  Index bits;
  double low;  ///< millions of connections a second, on the DAP 610
  double high;
};
constexpr std::array<PublishedRate, 2> published_rates{{{8, 100, 160}, {16, 25, 40}}};

double length(const bit::Routine& routine) { return static_cast<double>(routine.instructions.size()); }

Claim counted_claim(std::string id, std::string title, double low, double high, std::string unit,
                    const char* paraphrase, double result) {
  Claim claim{std::move(id),    std::move(title),
              (low + high) / 2, std::move(unit),
              "counted",        {paraphrase, "Núñez and Fortes, paraphrased"},
              result,           result,
              {result, result}, "within the range"};
  if (result < low) claim.verdict = fmt::format("{:.0f}% under", 100 * (1 - result / low));
  if (result > high) claim.verdict = fmt::format("{:.0f}% over", 100 * (result / high - 1));
  if (low < high) {
    claim.published_range = fmt::format("{:g} to {:g}", low, high);
    claim.extras = {{"published_low", low}, {"published_high", high}};
  }
  return claim;
}

/// The primitives that a step of backprop issues in its products, each at the length of its integer routine.
double connections_a_microsecond(const Machine& machine, Index bits) {
  const Network network = parse_network(rated_net);
  const Tally issued =
      price(machine, {}, network, {PassKind::train, timed_patterns}).ledger.within("product").total();
  const auto cycles = [&](Primitive primitive, const bit::Routine& routine) {
    return static_cast<double>(issued[primitive].calls) * length(routine);
  };
  const double total = cycles(Primitive::multiply_add, bit::integer_multiply_accumulate(bits)) +
                       cycles(Primitive::extract, bit::extract(bits)) +
                       cycles(Primitive::broadcast, bit::broadcast(bits)) +
                       cycles(Primitive::scalar_broadcast, bit::scalar_broadcast(2 * bits));
  const std::uint64_t connections =
      product_work(price(machine, {}, network, {.batch = timed_patterns}).ledger, machine).multiply_adds;
  return static_cast<double>(connections) / total * machine.clock_mhz;
}

}  // namespace

Section fixed_point_claims() {
  Section section{"Núñez and Fortes (NIPS 1989): fixed point on the 1-bit array, counted from microcode"};
  for (const PublishedRate& rate : published_rates) {
    const auto b = static_cast<double>(rate.bits);
    const auto add = [&](std::string_view name, double low, double high, const char* paraphrase,
                         double cycles) {
      section.claims.push_back(counted_claim(fmt::format("fixed-{}-{}-bit", name, b),
                                             fmt::format("{}, {} bits", name, b), low, high, "cycles",
                                             paraphrase, cycles));
    };
    add("add", 2 * b, 2 * b, "an add of b bits takes 2b cycles", length(bit::integer_add(rate.bits)));
    add("multiply-accumulate", 2 * b * b, 2 * b * b, "a multiply-accumulate takes 2b² cycles",
        length(bit::integer_multiply_accumulate(rate.bits)));
    add("broadcast", 2 * b, 3 * b, "the worked examples fit a broadcast of 2b to 3b cycles",
        length(bit::extract(rate.bits)) + length(bit::broadcast(rate.bits)));
  }
  for (const auto& [name, share] : {std::pair{"dap610", 1.0}, {"dap510", 0.25}}) {
    const Machine machine = load_machine(name);
    for (const auto& [bits, low, high] : published_rates) {
      section.claims.push_back(counted_claim(fmt::format("backprop-{}-{}-bit", name, bits),
                                             fmt::format("backprop on {}, {} bits", name, bits), share * low,
                                             share * high, "M/s",
                                             "backprop on the DAP 610 would train 100 to 160 M connections/s "
                                             "at 8 bits and 25 to 40 at 16, and the 510 a quarter of that",
                                             connections_a_microsecond(machine, bits)));
      section.claims.back().verdict += "; calls x length, not a run";
    }
  }
  section.notes.push_back(
      fmt::format("Nothing here is fitted, and --machine does not change it. The instruction set is our own "
                  "reconstruction, chosen with the paper's 2b in view. Their costs are leading terms; ours "
                  "also set the activity bit and keep the carries. The rates are connections trained a "
                  "second: the five outer products of {} on unsigned integers, with no activations. They "
                  "come from no run: each is the "
                  "calls that the products issue, times the length of each routine.",
                  rated_net));
  return section;
}

Section coprocessor_claims(const RunSetup& setup) {
  const bool has_coprocessor = !setup.machine.costs[Primitive::multiply_add][Unit::alu].empty();
  Section section{fmt::format("{}: dap510's cycles for a forward pass over this machine's",
                              has_coprocessor ? "What the coprocessor bought" : "Beside the 1-bit array")};
  section.notes.emplace_back(
      "A range varies only this machine's costs. dap510 keeps those of its microcode.");
  Machine plain = load_machine("dap510");
  plain.side = setup.machine.side;
  for (const PostedNet& posted : posted_nets) {
    const auto cycles = [network = parse_network(posted.sizes),
                         options = setup.emulator](const Machine& machine) {
      return price(machine, options, network, {.batch = timed_patterns}).ledger.total().rounded().cycles();
    };
    const Cycles without = cycles(plain);
    Claim claim = measured({fmt::format("coprocessor-gain-{}", posted.sizes), std::string(posted.sizes),
                            std::nullopt, "x", "independent"},
                           setup.machine, [=](const Machine& machine) { return without / cycles(machine); });
    claim.verdict =
        fmt::format("dap510 takes {} a pattern", duration(plain.seconds(without) / timed_patterns));
    section.claims.push_back(std::move(claim));
  }
  if (setup.emulator.format != Format::real24) {
    section.notes.push_back(fmt::format(
        "dap510's microcode is for real24, so its costs for {} bits are estimates that follow its loops.",
        setup.word_bits()));
  }
  return section;
}

}  // namespace dapsim
