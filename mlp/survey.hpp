// Measures each feature over all the patterns, on the grid, to find its scaling.
#pragma once

#include <dapsim/mlp/scaling.hpp>

namespace dapsim {

class Survey {
 public:
  /// Each run of `pixels` features is measured as one.
  Survey(Emulator& emulator, View patterns, Index pixels);

  /// Finds the offsets and factors for the values as the bounds now hold them.
  void measure(float if_constant);
  /// Bounds the wild values among those last measured, and returns whether there were any.
  bool tighten_bounds();
  const Scaling& scaling() const { return scaling_; }

 private:
  /// One number for each feature: the reduction of the terms that a block of patterns gives, in `room`.
  struct Figure {
    MutableView result;
    Reduction reduction;
    std::function<void(View block, MutableView room)> terms{};  ///< with none, the values themselves
  };

  Matrix column() const { return emulator_->matrix(patterns_.rows, 1); }
  void take(std::initializer_list<Figure> figures);
  void share_within_channels(const Figure& figure);

  Emulator* emulator_;
  View patterns_;
  Index pixels_;
  Scaling scaling_{column(), column()};
  Matrix lowest_ = column();
  Matrix highest_ = column();
};

}  // namespace dapsim
