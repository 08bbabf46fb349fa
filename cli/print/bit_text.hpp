// A trace of microcode for the terminal.
#pragma once

#include <dapsim/viewer/bit_trace.hpp>

namespace dapsim::cli {

/// The operands, then each stage with the fields that it changed, then the result's fields.
std::string bit_trace_text(const BitTrace& trace, bool every_instruction);

}  // namespace dapsim::cli
