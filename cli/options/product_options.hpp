// The options that describe a product.
#pragma once

#include <fmt/format.h>

#include <dapsim/cli/options/arguments.hpp>
#include <dapsim/study/matmul.hpp>

namespace dapsim::cli {

namespace option {

inline constexpr Option shape{"shape", "MxKxN",
                              "instead of files: A is M by K and B is K by N, with random values"};
inline constexpr Option transpose_a =
    switch_option("transpose-a", "use the transpose of A, by selecting rows for columns");
inline constexpr Option transpose_b = switch_option("transpose-b", "use the transpose of B");

}  // namespace option

inline ProductShape parse_shape(std::string_view text) {
  const std::vector<std::string> sizes = split(text, "xX");
  if (sizes.size() != 3)
    throw InputError(
        fmt::format("the shape '{}' must have three sizes, as in 32x64x10: A is 32x64 and B is 64x10", text));
  const auto size = [&](Index i) { return parse_whole("each size in a shape", sizes[i], 1); };
  return {size(0), size(1), size(2)};
}

}  // namespace dapsim::cli
