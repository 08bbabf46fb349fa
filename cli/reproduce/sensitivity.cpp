#include <dapsim/cli/reproduce/sensitivity.hpp>

#include <cmath>

#include <fmt/format.h>

namespace dapsim::cli {

Range range_of(const Claim& claim, const Machine& machine) {
  const double middle = claim.measure(machine);
  Range range{middle, middle, "nothing"};
  double widest = std::abs(middle) * 1e-9;  // less is rounding
  const auto vary = [&](const std::string& name, const auto& change) {
    for (const double factor : {0.75, 1.25}) {
      Machine varied = machine;
      change(varied, factor);
      const double result = claim.measure(varied);
      range.low = std::min(range.low, result);
      range.high = std::max(range.high, result);
      if (std::abs(result - middle) <= widest) continue;
      widest = std::abs(result - middle);
      range.most_sensitive_to = name;
    }
  };

  if (machine.clock_source.origin == Origin::assumed)
    vary("the cycle time", [](Machine& varied, double factor) { varied.clock_mhz /= factor; });
  for (const Primitive primitive : every<Primitive>) {
    for (const Unit unit : every<Unit>) {
      const Cost& cost = machine.costs[primitive][unit];
      if (cost.empty() || cost.source.origin != Origin::assumed) continue;
      vary(fmt::format("{}.{}", name_of(primitive), name_of(unit)),
           [&](Machine& varied, double factor) { varied.costs[primitive][unit].multiply_by(factor); });
    }
  }
  return range;
}

}  // namespace dapsim::cli
