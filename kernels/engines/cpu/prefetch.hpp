// A hint to the host's cache. It changes no value and no cost.
#pragma once

#include <algorithm>

#include <dapsim/simulator/view.hpp>

namespace dapsim::cpu {

/// The processor cannot guess a shuffled order, but it follows a column once that has begun.
/// Inlined by force: GCC takes a function that only prefetches for one that does nothing, and drops the call.
[[gnu::always_inline]] inline void prefetch_column(const View& matrix, Index col) {
  constexpr Index line_values = 16;
  constexpr Index most_fetched = 128;
  if (matrix.data == nullptr || matrix.row_step != 1) return;
  for (Index row = 0; row < std::min(matrix.rows, most_fetched); row += line_values)
    __builtin_prefetch(matrix.data + col * matrix.col_step + row);
}

}  // namespace dapsim::cpu
