// The --shape of a product.
#pragma once

#include <fmt/format.h>

#include <dapsim/cli/arguments.hpp>
#include <dapsim/simulator/base/error.hpp>

namespace dapsim::cli {

/// A is m by k, and B is k by n.
struct Shape {
  Index m = 0;
  Index k = 0;
  Index n = 0;

  std::string text() const { return fmt::format("{}x{}x{}", m, k, n); }
};

inline Shape parse_shape(std::string_view text) {
  const std::vector<std::string> sizes = split(text, "xX");
  if (sizes.size() != 3)
    throw InputError(
        fmt::format("the shape '{}' must have three sizes, as in 32x64x10: A is 32x64 and B is 64x10", text));
  const auto size = [&](Index i) { return parse_whole("each size in a shape", sizes[i], 1); };
  return {size(0), size(1), size(2)};
}

}  // namespace dapsim::cli
