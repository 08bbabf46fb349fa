// A trace for the terminal.
#pragma once

#include <dapsim/viewer/record/trace.hpp>

namespace dapsim::cli {

/// The matrices, then each step with the values that it made, then the results.
std::string trace_text(const Trace& trace);

}  // namespace dapsim::cli
