// CIFAR-10's binary batches: records of a label byte and 3,072 pixel bytes, channel by channel.
// https://www.cs.toronto.edu/~kriz/cifar.html
#pragma once

#include <dapsim/io/dataset/target_builder.hpp>
#include <dapsim/io/input_file.hpp>
#include <dapsim/mlp/image.hpp>

namespace dapsim {

inline constexpr ImageShape cifar_image{.channels = 3, .height = 32, .width = 32};
inline constexpr Index cifar_features = cifar_image.channels * cifar_image.height * cifar_image.width;
inline constexpr Index cifar_classes = 10;

bool is_cifar(InputFile& file);
/// From the batches.meta.txt beside a batch, in the order of the labels. Empty if there is none.
std::vector<std::string> cifar_class_names(const std::filesystem::path& batch);
/// Appends each image to `pixels`. Its label is one of `names`, or its number if there are none.
void read_cifar(InputFile& file, std::span<const std::string> names, ValueBuffer& pixels,
                TargetBuilder& targets);

}  // namespace dapsim
