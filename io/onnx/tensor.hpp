// What the importer knows of each value in a graph.
#pragma once

#include <cstdint>
#include <span>
#include <string>
#include <variant>
#include <vector>

#include <fmt/format.h>

#include <dapsim/mlp/layers/image.hpp>
#include <dapsim/simulator/base/error.hpp>
#include <dapsim/simulator/view.hpp>

namespace dapsim::onnx_io {

using Reals = std::vector<float>;
using Integers = std::vector<std::int64_t>;
using Shape = Integers;

/// Stands in for a symbolic batch size, so that shapes need only plain arithmetic. It is a prime beyond the
/// size of any layer or constant, so nothing matches it or divides it by chance.
inline constexpr std::int64_t any_batch = 1'000'000'007;

/// The patterns on their way through the network. Whatever the tensor's shape, in row-major order it is one
/// pattern after another.
struct Flow {
  Index step = 0;  ///< how many operations they have been through
};

struct Tensor {
  Shape shape;
  std::variant<Flow, Reals, Integers> data;  ///< constants are in row-major order

  bool flows() const { return std::holds_alternative<Flow>(data); }
};

/// Throws InputError for a negative size, or for more axes or values than any model has.
Index count_of(std::span<const std::int64_t> shape);
/// `[count, channels, height, width]`
Shape batch_of(std::int64_t count, const ImageShape& image);
/// `[N, 28, 28]`
std::string shape_text(const Shape& shape);

/// Throws InputError. `read_model` adds the file's name.
template <class... Args>
[[noreturn]] void refuse(fmt::format_string<Args...> message, Args&&... args) {
  throw InputError(fmt::format(message, std::forward<Args>(args)...));
}

}  // namespace dapsim::onnx_io
