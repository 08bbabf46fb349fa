#include <dapsim/cli/reproduce/claim.hpp>

#include <dapsim/cli/reproduce/sensitivity.hpp>

namespace dapsim::cli {

Claim measured(Claim claim, const Machine& machine, Measure measure) {
  claim.unfitted = measure(without_fit(machine));
  claim.modelled = measure(machine);
  claim.range = allowed_range(measure, without_fit(machine));
  claim.measure = std::move(measure);
  return claim;
}

}  // namespace dapsim::cli
