// Where the cost of each primitive comes from.
#pragma once

#include <dapsim/study/cost.hpp>

namespace dapsim {

std::vector<ExplainedCost> explain_costs(const RunSetup& setup, const Tally& tally);

}  // namespace dapsim
