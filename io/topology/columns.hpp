// Which column of a layer list holds what.
#pragma once

#include <array>
#include <optional>
#include <span>
#include <string>

#include <dapsim/io/file/place.hpp>

namespace dapsim {

/// The columns of a size's height and width, which may be the same one.
using ColumnPair = std::array<Index, 2>;

/// By default, SCALE-Sim's order.
struct ConvolutionColumns {
  ColumnPair input{1, 2};
  ColumnPair filter{3, 4};
  Index channels = 5;
  Index filters = 6;
  ColumnPair stride{7, 7};
  std::optional<Index> unnamed_stride = 8;  ///< the stride across, in the rows that have a number there
  std::optional<ColumnPair> padding{};
  std::optional<ColumnPair> dilation{};
  std::optional<Index> groups{};
  std::optional<Index> batch{};
};

/// Nothing if `header` is only a title. Throws InputError if it lacks a size.
std::optional<ConvolutionColumns> convolution_columns(std::span<const std::string> header,
                                                      const Place& place);

/// The first, unless another is headed so.
Index name_column(std::span<const std::string> header);
std::optional<Index> batch_column(std::span<const std::string> header);

}  // namespace dapsim
