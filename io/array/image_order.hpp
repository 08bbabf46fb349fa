// Fits an array of images to the shape that a network takes.
#pragma once

#include <dapsim/io/array/array.hpp>
#include <dapsim/io/file/place.hpp>
#include <dapsim/mlp/layers/image.hpp>

namespace dapsim {

/// Leaves each pattern channel by channel, reordering it in place if its channels are last. Patterns that are
/// already flat are left alone. Throws InputError unless the array's shape fits `image` in just one way.
void put_channels_first(Array& array, const ImageShape& image, const Place& file);

}  // namespace dapsim
