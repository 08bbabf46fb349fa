// Finds which PEs did useful work.
#pragma once

#include <dapsim/viewer/record/trace.hpp>

namespace dapsim {

/// Every PE obeys every primitive, so idleness shows only in hindsight: a number is wasted if it is padding
/// or if no result depends on it. Results are what is written to a matrix, and values that no step takes.
void mark_busy(Trace& trace);

}  // namespace dapsim
