#include <bit>

#include <dapsim/kernels/engines/cpu/scratch.hpp>

namespace dapsim::cpu {
namespace {

constexpr Index buffer_values = 4096;  // for each level of the tree
constexpr Index terms_worth_a_thread = 16384;

/// Leaves in `buffer` the runs of `side` rows of `terms`, combined pairwise. Deeper levels lie after it.
void combine_runs(const Routines& routines, Operation combine, Index side, View terms, float* buffer) {
  if (terms.rows <= side) {
    require_finite(routines.copy(terms, buffer, terms.cols));
    return;
  }
  const Index left = std::bit_floor(terms.rows - 1);
  const Index right = terms.rows - left;
  float* other = buffer + buffer_values;
  combine_runs(routines, combine, side, terms.row_range(0, left), buffer);
  combine_runs(routines, combine, side, terms.row_range(left, right), other);
  require_finite(routines.apply(combine, buffer, {buffer, other}, std::min(side, right) * terms.cols));
}

/// Recursive doubling over the runs of `length` values that hold anything. The first gets the result.
void fold(const Routines& routines, Operation combine, float* runs, Index length, Index live) {
  while (live > 1) {
    const Index half = std::bit_floor(live - 1);
    require_finite(routines.apply(combine, runs, {runs, runs + half * length}, (live - half) * length));
    live = half;
  }
}

}  // namespace

void reduce_rows(const Context& context, Operation combine, Index side, View a, MutableView out) {
  const Routines& routines = *context.routines;
  const Index live = std::min(side, a.cols);
  const Index most_rows = buffer_values / std::bit_ceil(live);
  const Index threads = threads_for(context, a.size(), terms_worth_a_thread);
  const auto task = [&](Index thread) {
    const FloatMode mode(context.format);
    thread_local Scratch scratch;
    float* buffer = scratch.at_least(buffer_values * (std::bit_width(a.cols / side) + 2));
    const Share rows = share_of(a.rows, thread, threads, context.loops->lanes);
    for (Index row = rows.first, end = row + rows.count; row < end; row += most_rows) {
      const Index count = std::min(most_rows, end - row);
      combine_runs(routines, combine, side, a.row_range(row, count).t(), buffer);
      fold(routines, combine, buffer, count, live);
      scatter(routines, buffer, 1, out.row_range(row, count));
    }
  };
  in_parallel(threads, task);
}

}  // namespace dapsim::cpu
