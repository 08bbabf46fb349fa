// Lists and ranges: 8,12  or  1..64 (doubling)  or  16..32+4  or  1..1000*10.
#pragma once

#include <string>
#include <vector>

#include <dapsim/simulator/base/index.hpp>

namespace dapsim {

inline constexpr Index max_points = 1'000'000;

/// In rising order, each once. `what` names the list in a message.
std::vector<double> parse_values(std::string_view what, std::string_view text);
/// Likewise, for whole numbers from 1.
std::vector<double> parse_sizes(std::string_view what, std::string_view text);

}  // namespace dapsim
