// A step in words, for the page and the terminal alike.
#pragma once

#include <dapsim/viewer/record/trace.hpp>

namespace dapsim {

/// Such as "Broadcast A(,2) into every column, as col_replicas".
std::string caption_of(const Trace& trace, const Trace::Step& step);

/// What each PE works out, with {0}, {1} and {2} for the operands: "{0} × {1} + {2}". Empty if values move.
std::string_view formula_of(const Trace::Step& step);

}  // namespace dapsim
