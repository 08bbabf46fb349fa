// Brings each feature to a common range, on the grid.
#pragma once

#include <dapsim/kernels/emulator.hpp>

namespace dapsim {

/// x is held within its bounds, and becomes (x - offset)·factor. With no rows, it does nothing. An offset that
/// dwarfs the feature's spread, as a year's does, is taken off by the host before the grid's format can round
/// the variation away.
struct Scaling {
  Matrix offset;  ///< one column, with a row for each feature
  Matrix factor;
  Matrix low{};  ///< no rows, unless some feature has a bound
  Matrix high{};

  /// In `low` and `high`, with either sign, it is no bound.
  static constexpr float unbounded = 0x1p127F;

  bool empty() const { return offset.rows() == 0; }
  bool has_bounds() const { return low.rows() > 0; }
  void apply(Emulator& emulator, View from, MutableView to) const;
  void undo(Emulator& emulator, MutableView values) const;
  bool operator==(const Scaling&) const = default;
};

/// A value is wild if it lies beyond its feature's bulk by over twice the bulk's width. The bulk is all that
/// is within three deviations of the mean.
enum class Wild : std::uint8_t { keep, bound };

/// Subtracts each feature's mean, and divides by its standard deviation. That is taken over the patterns in
/// which the feature is not at its commoner extreme: a pixel that is nearly always blank must not shout when
/// it is not. A feature that never varies gets the factor `if_constant`.
/// Each run of `pixels` features, which is one channel of an image, is scaled alike.
Scaling fit_scaling(Emulator& emulator, View patterns, float if_constant = 0, Index pixels = 1,
                    Wild wild = Wild::keep);

}  // namespace dapsim
