// Made-up digits, so that anything can be tried with no download. They are not handwriting.
#pragma once

#include <dapsim/mlp/data/dataset.hpp>

namespace dapsim {

inline constexpr Index digit_classes = 10;

/// Strokes that are slanted, moved, stretched and drowned in noise, on a near-square image of `inputs`
/// pixels.
Dataset synthetic_digits(Index inputs, Index patterns, std::uint64_t seed);

}  // namespace dapsim
