// The number formats. docs/reference/formats.md defines them.
#pragma once

#include <cstdint>

#include <dapsim/simulator/base/index.hpp>
#include <dapsim/simulator/base/names.hpp>

namespace dapsim {

enum class Format : std::uint8_t {
  real24,   ///< a sign, a base-16 exponent and four hex digits; a multiply-add rounds twice
  float32,  ///< IEEE single precision with a fused multiply-add
};

template <>
inline constexpr auto names<Format> = std::to_array<std::string_view>({"real24", "float32"});

constexpr Index bits_of(Format format) { return format == Format::real24 ? 24 : 32; }

}  // namespace dapsim
