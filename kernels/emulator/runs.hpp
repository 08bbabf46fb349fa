// Long sums. A running sum in a short fraction stops growing, so the terms are cut into runs, each of which
// starts afresh, and the runs are added pairwise.
#pragma once

#include <functional>

#include <dapsim/kernels/emulator.hpp>

namespace dapsim {

/// The most terms in a run, for a program that deals them out to this many running sums.
Index run_length(Summation summation, Index partial_sums = 1);

/// The two steps of a long sum, which the grid takes, or a backend in its place.
struct RunSteps {
  std::function<void(Range terms, MutableView sum)> run;
  std::function<void(MutableView sum, View more)> add;
};

/// Adds up `terms` in runs of `length`. Each level of the tree holds one more matrix like `sum`.
void sum_in_runs(Emulator& emulator, Range terms, Index length, MutableView sum, const RunSteps& steps);

}  // namespace dapsim
