#include <dapsim/study/reproduce/sensitivity.hpp>

#include <cmath>

#include <fmt/format.h>

namespace dapsim {
namespace {

constexpr Interval a_quarter{0.75, 1.25};

/// A number in the machine file, and the factors on it that are to be tried.
struct Doubt {
  std::string name;
  Interval factors;
  std::function<void(Machine&, double factor)> apply;
};

/// An assumed number with no range of its own gets the `assumed` one.
std::vector<Doubt> doubts_about(const Machine& machine, Interval assumed) {
  std::vector<Doubt> doubts;
  if (machine.clock_source.origin == Origin::assumed) {
    doubts.push_back(
        {"the cycle time", assumed, [](Machine& varied, double factor) { varied.clock_mhz /= factor; }});
  }
  for (const Primitive primitive : every<Primitive>) {
    for (const Unit unit : every<Unit>) {
      const Cost& cost = machine.costs[primitive][unit];
      if (cost.empty()) continue;
      doubts.push_back(
          {fmt::format("{}.{}", name_of(primitive), name_of(unit)),
           cost.source.origin == Origin::assumed && !cost.range.varies() ? assumed : cost.range,
           [=](Machine& varied, double factor) { varied.costs[primitive][unit].multiply_by(factor); }});
    }
  }
  std::erase_if(doubts, [](const Doubt& doubt) { return !doubt.factors.varies(); });
  return doubts;
}

/// The greatest result for a `sign` of 1, and the least for -1. A time, or a ratio of two, has its extreme at
/// a corner of the ranges, and no other corner beats all its neighbours. So a climb finds it, where trying
/// every corner would take twice as long for each range.
double extreme(const Measure& measure, const Machine& machine, const std::vector<Doubt>& doubts,
               double sign) {
  std::vector<double> factors(doubts.size(), 1);
  double best = measure(machine);
  for (bool climbed = true; std::exchange(climbed, false);) {
    for (Index i = 0; i < doubts.size(); ++i) {
      for (const double end : {doubts[i].factors.low, doubts[i].factors.high}) {
        if (end == factors[i]) continue;
        Machine varied = machine;
        for (Index j = 0; j < doubts.size(); ++j) doubts[j].apply(varied, j == i ? end : factors[j]);
        if (const double result = measure(varied); sign * result > sign * best) {
          best = result;
          factors[i] = end;
          climbed = doubts.size() > 1;
        }
      }
    }
  }
  return best;
}

}  // namespace

Interval allowed_range(const Measure& measure, const Machine& machine) {
  const std::vector<Doubt> doubts = doubts_about(machine, {1, 1});
  return {extreme(measure, machine, doubts, -1), extreme(measure, machine, doubts, 1)};
}

Sensitivity sensitivity_of(const Measure& measure, const Machine& machine) {
  const double middle = measure(machine);
  Sensitivity found{{middle, middle}, "nothing"};
  double widest = std::abs(middle) * 1e-9;  // less is rounding
  for (const Doubt& doubt : doubts_about(machine, a_quarter)) {
    for (const double factor : {doubt.factors.low, doubt.factors.high}) {
      Machine varied = machine;
      doubt.apply(varied, factor);
      const double result = measure(varied);
      found.range.take_in(result);
      if (std::abs(result - middle) <= widest) continue;
      widest = std::abs(result - middle);
      found.most_sensitive_to = doubt.name;
    }
  }
  return found;
}

}  // namespace dapsim
