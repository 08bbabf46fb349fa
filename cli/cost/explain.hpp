// The bill, line by line: count x cost = cycles, and where each cost comes from.
#pragma once

#include <dapsim/cli/options/setup.hpp>

namespace dapsim::cli {

/// Returns the table, and adds the same to each primitive's entry in `by_primitive`.
std::string explain(const Setup& setup, const Tally& tally, Json& by_primitive);

}  // namespace dapsim::cli
