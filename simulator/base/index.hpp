// The type of every size and place.
#pragma once

#include <cstddef>

namespace dapsim {

using Index = std::size_t;

/// Of the largest grid.
inline constexpr Index max_side = 256;

constexpr Index divide_up(Index n, Index by) { return n == 0 ? 0 : (n - 1) / by + 1; }
constexpr Index round_up(Index n, Index to) { return divide_up(n, to) * to; }

}  // namespace dapsim
