// Grother's three timings of a forward pass.
#include <algorithm>
#include <cmath>

#include <fmt/format.h>

#include <dapsim/cli/reproduce/claim.hpp>
#include <dapsim/cli/text.hpp>
#include <dapsim/mlp/cost.hpp>
#include <dapsim/mlp/synthetic_digits.hpp>

namespace dapsim::cli {
namespace {

constexpr double posted_connections_per_microsecond = 17.4;
constexpr double calibration_tolerance = 0.02;

double microseconds_a_pattern(const Machine& machine, Cycles cycles) {
  return machine.seconds(cycles) * 1e6 / timed_patterns;
}

Ledger counted(const Machine& machine, const Setup& setup, const Network& network) {
  return price(machine, setup.emulator, network, {.batch = timed_patterns}).ledger;
}

Ledger run_with_values(const Setup& setup, const Network& network) {
  Emulator emulator(setup.machine, setup.emulator);
  const Matrix inputs = synthetic_digits(network.inputs(), timed_patterns, setup.seed).inputs;
  Matrix outputs = emulator.matrix(network.outputs(), timed_patterns);
  const MemoryPlan plan = price(setup.machine, setup.emulator, network, {.batch = timed_patterns}).memory;
  Passes(emulator, network).forward(network.random_weights(setup.seed), inputs, outputs, plan.resident_patterns());
  return emulator.ledger();
}

std::string off_by(double value, double published) {
  return fmt::format("{:.1f}% {}", 100 * std::abs(value / published - 1),
                     value < published ? "under" : "over");
}

bool is_calibrated(const Fitted& fitted) { return fitted.alu_factor != 1 || fitted.activation_overhead != 0; }

bool matches_the_post(const Claim& claim) {
  return std::abs(claim.modelled / claim.published.value() - 1) <= calibration_tolerance;
}

std::string calibration_note(const Fitted& fitted, std::span<const Claim> aimed_at) {
  if (!is_calibrated(fitted)) return "This machine has no fitted numbers, so its two columns are the same.";
  if (!std::ranges::all_of(aimed_at, matches_the_post)) {
    return "This machine's two fitted numbers do not match the first two rows: they were chosen for another "
           "grid, format or set of costs, and have not been chosen again.";
  }
  return fmt::format(
      "Calibration chose two numbers to match the first two rows: a factor of {} on the coprocessor's time, "
      "and {} cycles for each sheet of activations. Two numbers fitted to two figures prove nothing. The "
      "evidence for the model is the unfitted column, and the claims that nothing was fitted to.",
      fitted.alu_factor, figure(fitted.activation_overhead));
}

std::string fitted_verdict(const Claim& claim, double posted) {
  if (claim.basis != "fitted" || !matches_the_post(claim))
    return fmt::format("this machine is {}", off_by(claim.modelled, posted));
  return fmt::format("fitted; unfitted is {}", off_by(claim.unfitted, posted));
}

/// The smallest grid on which the net would take no longer than was posted.
std::string grid_that_reaches(const Setup& setup, const Network& network, double posted) {
  Machine machine = setup.machine;
  for (machine.side = 2; machine.side <= max_side; machine.side *= 2) {
    if (microseconds_a_pattern(machine, counted(machine, setup, network).cycles()) <= posted)
      return fmt::format("a {0}x{0} grid", machine.side);
  }
  return fmt::format("a grid beyond {0}x{0}", max_side);
}

/// Sets the third timing beside what the machine could do at its very best.
void explain_third(const Setup& setup, Section& section) {
  const Machine& machine = setup.machine;
  const PostedNet posted = posted_nets.back();
  const Network network = parse_network(posted.sizes);
  const Ledger ledger = counted(machine, setup, network);
  const Count steps = ledger.within("product").total()[Primitive::multiply_add];
  const double connections =
      static_cast<double>(product_work(ledger, machine).multiply_adds) / timed_patterns;
  const double floor = microseconds_a_pattern(machine, steps.cycles);
  Claim& claim = section.claims.back();
  claim.verdict = fmt::format("{}: the floor is {} µs",
                              floor > posted.microseconds ? "cannot hold" : "possible here", figure(floor));

  const double rated_cycles =
      machine.unfitted_cycles(Primitive::multiply_add, Unit::alu, bits_of(Format::float32));
  const double cycles_allowed =
      posted.microseconds * machine.clock_mhz * timed_patterns / static_cast<double>(steps.calls);
  section.notes.push_back(fmt::format(
      "The floor is the time of the multiply-adds alone. The posted {} µs needs {} MFLOPS{}, and leaves {} "
      "cycles for a multiply-add, where reading one operand takes {}.",
      figure(posted.microseconds), figure(2 * connections / posted.microseconds),
      rated_cycles > 0
          ? fmt::format(" from a machine that peaks at {}",
                        figure(2 * static_cast<double>(machine.pes()) * machine.clock_mhz / rated_cycles))
          : "",
      figure(cycles_allowed), bits_of(setup.emulator.format)));
  if (claim.modelled > posted.microseconds) {
    section.notes.back() += fmt::format(" It would take {} or a {} MHz clock.",
                                        grid_that_reaches(setup, network, posted.microseconds),
                                        figure(machine.clock_mhz * claim.modelled / posted.microseconds));
  }

  const Network first = parse_network(posted_nets[0].sizes);
  const double first_connections =
      static_cast<double>(product_work(counted(machine, setup, first), machine).multiply_adds) /
      timed_patterns;
  const double first_rate = first_connections / posted_nets[0].microseconds;
  section.notes.push_back(fmt::format(
      "The post equates that time with {} M connections/s, which would make it {} µs. That is the first "
      "net's rate instead: {} connections in {} µs are {} M/s, within {:.0f}%.",
      posted_connections_per_microsecond, figure(connections / posted_connections_per_microsecond),
      figure(first_connections), posted_nets[0].microseconds, figure(first_rate),
      std::ceil(100 * std::abs(first_rate / posted_connections_per_microsecond - 1))));
}

}  // namespace

Section timing_claims(const Setup& setup, Ledger& ledger) {
  Section section{fmt::format("Forward pass: time a pattern, over {} patterns", grouped(timed_patterns))};
  for (const PostedNet& posted : posted_nets) {
    const Network network = parse_network(posted.sizes);
    const bool fitted = is_calibrated(setup.machine.fitted) && &posted != &posted_nets.back();
    Claim claim =
        measured({fmt::format("forward-{}", posted.sizes), std::string(posted.sizes), posted.microseconds,
                  "µs", fitted ? "fitted" : "independent"},
                 setup.machine, [=](const Machine& machine) {
                   return microseconds_a_pattern(machine, counted(machine, setup, network).cycles());
                 });
    const Ledger run = run_with_values(setup, network);
    ledger.add(run, 1);
    claim.modelled = microseconds_a_pattern(setup.machine, run.cycles());
    claim.verdict = fitted_verdict(claim, posted.microseconds);
    section.claims.push_back(std::move(claim));
  }
  section.notes.push_back(calibration_note(setup.machine.fitted, std::span(section.claims).first(2)));
  explain_third(setup, section);
  return section;
}

}  // namespace dapsim::cli
