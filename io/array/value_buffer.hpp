// Collects the rows of a matrix whose height is not known until the file ends.
#pragma once

#include <span>
#include <vector>

#include <dapsim/io/file/place.hpp>
#include <dapsim/simulator/matrix.hpp>

namespace dapsim {

/// A vector would hold its values twice over as it grew, and again as they moved to the matrix. This
/// grows by pieces and frees each as it is moved.
class ValueBuffer {
 public:
  /// Room for `count` more values, found at `place`. Throws InputError past `max_matrix_values`.
  std::span<float> extend(Index count, const Place& place);
  /// The values in rows of `width`, which must not be zero.
  Matrix into_matrix(Index width) &&;

 private:
  struct Piece {
    Matrix room;
    Index used = 0;
  };
  std::vector<Piece> pieces_;
  Index size_ = 0;
};

}  // namespace dapsim
