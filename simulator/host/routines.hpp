// The host's inner loops, compiled once for each instruction set and format. Everything that decides
// what to run them on (blocking, packing, threads) is ordinary code that calls through this table.
// Each needs a FloatMode in force, and returns false if a result is not finite.
#pragma once

#include <array>

#include <dapsim/simulator/formats/format.hpp>
#include <dapsim/simulator/host/isa.hpp>
#include <dapsim/simulator/matrix/windows.hpp>
#include <dapsim/simulator/view.hpp>

namespace dapsim::host {

/// Applies an element-wise function along `count` values of each array. An output may be an input.
using FlatRoutine = bool (*)(const void* function, float* const* outputs, const float* const* inputs,
                             Index count);

/// The element-wise work of the primitives. A mask is held as 0 or 1.
enum class Operation : std::uint8_t {
  add,
  subtract,
  multiply,
  divide,
  multiply_add,
  negate,
  abs,
  floor,
  exponent,
  scale,
  less,
  invert,
  select,
  copy,
  min,
  max,
};
inline constexpr Index operation_count = index_of(Operation::max) + 1;

/// Some rows of c (+)= a·b, where b and c are at most `Routines::panel_width` wide.
struct Panel {
  Index rows = 0;
  Index cols = 0;
  Index depth = 0;
  Index partial_sums = 1;    ///< term k goes to sum k mod this, and they combine by recursive doubling
  const float* a = nullptr;  ///< in the format, with any steps
  Index a_row_step = 0;
  Index a_depth_step = 0;
  const float* b = nullptr;  ///< in the format
  Index b_depth_step = 0;
  float* c = nullptr;
  Index c_row_step = 0;
  bool resume = false;          ///< continue the sums in c, rather than start from zero
  const float* bias = nullptr;  ///< added last: one for each column
  bool bias_by_row = false;     ///< or else one for each row
};

/// Some columns of the result of Windows on a matrix whose columns of `height` follow one another.
struct WindowJob {
  const float* from = nullptr;
  Index height = 0;
  Index sources = 0;
  Index places = 0;
  Index taps = 0;
  Range used;                            ///< the taps to combine
  const std::uint32_t* picks = nullptr;  ///< for taps that are combined
  const Windows::Run* runs = nullptr;    ///< for taps that are stacked
  Index first_run = 0;                   ///< of the first column
  float padding = 0;
  Index first = 0;
  Index columns = 0;
  float* to = nullptr;
  Index to_step = 0;
};

struct Routines {
  Index lanes = 0;
  Index panel_width = 0;
  /// Copies `from`, rounded to the format, into rows that are `row_step` apart. Any steps are allowed.
  bool (*copy)(const View& from, float* to, Index row_step) = nullptr;
  /// The same for values that are in the format already.
  bool (*move)(const View& from, float* to, Index row_step) = nullptr;
  bool (*multiply)(const Panel& panel) = nullptr;
  /// In the order of `Taps`.
  std::array<bool (*)(const WindowJob&), 3> windows{};
  /// These take values that are in the format already.
  std::array<FlatRoutine, operation_count> operations{};

  bool apply(Operation operation, float* out, std::array<const float*, 3> inputs, Index count) const {
    return operations[index_of(operation)](nullptr, &out, inputs.data(), count);
  }
};

const Routines& routines_for(IsaTag<Isa::baseline> isa, Format format);
const Routines& routines_for(IsaTag<Isa::avx2> isa, Format format);
const Routines& routines_for(IsaTag<Isa::avx512> isa, Format format);

}  // namespace dapsim::host
