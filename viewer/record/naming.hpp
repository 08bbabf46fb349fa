// Gives a trace's values the names that its pseudo-code has for them.
#pragma once

#include <dapsim/viewer/record/trace.hpp>

namespace dapsim {

/// Under the note "sum = ...", arithmetic and the last value made are called "sum". Others are named for
/// what made them, such as "shifted" or "A(,2)".
void name_values(Trace& trace);

}  // namespace dapsim
