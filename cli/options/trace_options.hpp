// The options that say what to trace. Those of one kind of trace are refused in the other.
#pragma once

#include <dapsim/cli/options/arguments.hpp>
#include <dapsim/study/trace.hpp>

namespace dapsim::cli {

TraceRequest trace_request(const Arguments& arguments);
MicrocodeRequest microcode_request(const Arguments& arguments);

}  // namespace dapsim::cli
