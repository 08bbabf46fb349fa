#include <dapsim/io/array/image_order.hpp>

#include <algorithm>

#include <fmt/ranges.h>

namespace dapsim {

void put_channels_first(Array& array, const ImageShape& image, const Place& file) {
  if (array.shape.size() <= 2) return;
  const std::vector<Index> given(array.shape.begin() + 1, array.shape.end());
  const auto [channels, height, width] = image;
  const bool first = given == std::vector{channels, height, width};
  const bool last = given == std::vector{height, width, channels};
  if (channels == 1 && (first || last || given == std::vector{height, width})) return;
  if (first && last) {
    file.fail(
        fmt::format("its {} images could have their channels first or last; put them first, and save "
                    "the array as {}x{}",
                    image.text(), array.values.rows(), image.size()));
  }
  if (first) return;
  if (!last) {
    file.fail(fmt::format("its images are {}, but the network takes {}, or {}x{}x{} with the channels last",
                          fmt::join(given, "x"), image.text(), height, width, channels));
  }

  const Index pixels = image.pixels();
  std::vector<float> stored(image.size());
  for (Index row = 0; row < array.values.rows(); ++row) {
    const std::span pattern = array.values.values().subspan(row * stored.size(), stored.size());
    std::ranges::copy(pattern, stored.begin());
    for (Index channel = 0; channel < channels; ++channel) {
      for (Index pixel = 0; pixel < pixels; ++pixel)
        pattern[channel * pixels + pixel] = stored[pixel * channels + channel];
    }
  }
}

}  // namespace dapsim
