// IEEE half precision, which .npy and ONNX files may hold and C++20 has no type for.
#pragma once

#include <algorithm>
#include <cmath>
#include <cstdint>

namespace dapsim {

/// A sign, 5 bits of exponent and 10 of fraction.
struct Float16 {
  std::uint16_t bits;

  /// A NaN becomes infinite, since the readers refuse both alike.
  explicit operator float() const {
    const int exponent = (bits >> 10) & 0x1F;
    const int fraction = bits & 0x3FF;
    if (exponent == 0x1F) return HUGE_VALF;
    const int significand = exponent == 0 ? fraction : fraction + 0x400;
    const float magnitude = std::ldexp(static_cast<float>(significand), std::max(exponent, 1) - 25);
    return (bits >> 15) != 0 ? -magnitude : magnitude;
  }
};

}  // namespace dapsim
