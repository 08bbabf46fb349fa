// Helpers that the fused loops share.
#pragma once

#include <algorithm>

#include <dapsim/simulator/base/error.hpp>
#include <dapsim/simulator/host/fused.hpp>
#include <dapsim/simulator/matrix.hpp>

namespace dapsim::host {

/// Working memory that grows and is kept, so that a steady run allocates nothing. Make it thread_local.
class Scratch {
 public:
  float* at_least(Index count) {
    if (memory_.cols() < count) memory_ = Matrix(1, count);
    return memory_.values().data();
  }

 private:
  Matrix memory_;
};

inline void require_finite(bool finite) {
  if (!finite) throw OverflowError();
}

/// Whether the host should walk along the columns of `view` rather than its rows.
inline bool runs_down_columns(const View& view) {
  return view.rows > 1 && view.row_step == 1 && (view.cols == 1 || view.col_step != 1);
}

/// Writes plain rows in the format, `row_step` apart, to a view with any steps.
inline void scatter(const Routines& routines, const float* from, Index row_step, MutableView to) {
  const View source{from, to.rows, to.cols, row_step, 1};
  if (runs_down_columns(to)) {
    routines.move(source.t(), to.data, to.col_step);
  } else if (to.col_step == 1 || to.cols == 1) {
    routines.move(source, to.data, to.row_step);
  } else {
    for (Index col = 0; col < to.cols; ++col)
      routines.move(source.col_range(col, 1), &to(0, col), to.row_step);
  }
}

/// Threads for a job, given the least work that pays for waking one.
inline Index threads_for(const Context& context, Index work, Index worth_a_thread) {
  return context.threads == 1 ? 1 : std::clamp<Index>(work / worth_a_thread, 1, context.threads);
}

}  // namespace dapsim::host
