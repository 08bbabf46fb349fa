// Measures each feature over all the patterns, on the grid, to find its scaling.
#pragma once

#include <dapsim/kernels/blocks.hpp>
#include <dapsim/mlp/scaling.hpp>

namespace dapsim {

class Survey {
 public:
  /// Each run of `pixels` features is measured as one.
  Survey(Emulator& emulator, View patterns, Index pixels);

  /// Finds the offsets and factors for the values as the bounds now hold them.
  void measure(float if_constant);
  /// Bounds the wild values among those last measured, and returns whether there were any. Unless
  /// `suspects` is empty, a feature is bounded only if it runs wild in a pattern that has a 1 there.
  bool tighten_bounds(View suspects);
  /// A row with a 1 for each pattern whose values are all in the bulk, and 0 for the others.
  Matrix ordinary_patterns();
  /// Sends the result to the host.
  Scaling finish();

 private:
  /// One number for each feature: the reduction of the terms that the patterns from `first` on give, in `room`.
  struct Figure {
    MutableView result;
    Reduction reduction;
    std::function<void(View values, MutableView room, Index first)> terms{};  ///< with none, the values themselves
  };

  Matrix column() const { return emulator_->matrix(patterns_.rows, 1); }
  Index block_size() const;
  void take(std::initializer_list<Figure> figures);
  /// Leaves each figure in a column, a sheet's width after the one before.
  void take(std::span<const Figure> figures, Block block, MutableView results);
  void share_within_channels(const Figure& figure);

  Emulator* emulator_;
  View patterns_;
  Index pixels_;
  /// For these matrices, and for bounds being tightened.
  Reservation held_ = emulator_->grid().hold(8 * emulator_->grid().bits_for(patterns_.rows, 1));
  Scaling scaling_{column(), column()};
  Matrix lowest_ = column();
  Matrix highest_ = column();
};

}  // namespace dapsim
