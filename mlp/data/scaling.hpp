// Brings each feature to a common range, on the grid.
#pragma once

#include <dapsim/kernels/emulator/blocks.hpp>

namespace dapsim {

/// x is held within its bounds, and becomes (x - offset)·factor. With no rows, it does nothing. An offset
/// that dwarfs the feature's spread, as a year's does, is taken off in 32-bit words, before a shorter format
/// can round the variation away.
struct Scaling {
  Matrix offset;  ///< one column, with a row for each feature
  Matrix factor;
  Matrix low{};  ///< no rows, unless some feature has a bound
  Matrix high{};

  /// In `low` and `high`, with either sign, it is no bound.
  static constexpr float unbounded = 0x1p127F;

  bool empty() const { return offset.rows() == 0; }
  bool has_bounds() const { return low.rows() > 0; }
  bool operator==(const Scaling&) const = default;
};

/// Scales values on their way between the host and the array, and charges for that passage.
class Scaler {
 public:
  Scaler(Emulator& emulator, const Scaling& scaling);

  /// `from` is on the host. The two may be one matrix.
  void load(View from, MutableView to);
  /// Undoes the scaling, and sends the values to the host.
  void unload(MutableView values);
  /// The most that it takes of each PE's memory.
  static Index bits_for(const Grid& grid, const Scaling& scaling);

 private:
  void bring_constants(Block rows);
  /// If there are several, each brings its own constants.
  void for_each_slab(const std::function<void(Block)>& body);

  Emulator* emulator_;
  Scaling near_;  ///< without the offsets that are far
  Matrix far_;    ///< those, or no rows if there are none
  Reservation held_;
};

/// A value is wild if it lies beyond its feature's bulk by over twice the bulk's width. The bulk is all that
/// is within three deviations of the mean.
enum class Wild : std::uint8_t { keep, bound };

/// Subtracts each feature's mean, and divides by its standard deviation. That is taken over the patterns in
/// which the feature is not at its commoner extreme: a pixel that is nearly always blank must not shout when
/// it is not. A feature that never varies gets the factor `if_constant`.
/// Each run of `pixels` features, which is one channel of an image, is scaled alike. The patterns are on the
/// host, and are measured in 32-bit words as they stream through the array. A wild value that comes with
/// far-out `targets`, if those are given, is taken to be real.
Scaling fit_scaling(Emulator& emulator, View patterns, float if_constant = 0, Index pixels = 1,
                    Wild wild = Wild::keep, View targets = {});

}  // namespace dapsim
