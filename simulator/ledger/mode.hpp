// What becomes of the primitives that a grid is given.
#pragma once

#include <cstdint>

namespace dapsim {

/// Work may be charged and computed at once. Or it may be gone through twice, counting and then computing, so
/// that the values can be found in a quicker way than the one that is charged for.
enum class Mode : std::uint8_t {
  counting,   ///< charged, with no values
  running,    ///< charged and computed. Only this can be traced
  computing,  ///< computed, having been paid for
  skipping,   ///< neither: a part with no values, of work that has been paid for
};

}  // namespace dapsim
