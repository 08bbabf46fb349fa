// What stands behind a sheet, a mask or a vector. For the primitives, not for kernels.
#pragma once

#include <dapsim/simulator/bit/words.hpp>
#include <dapsim/simulator/matrix.hpp>

namespace dapsim {

class Grid;

namespace detail {

/// The north-west corner of a sheet that holds real values; the rest is padding. A side of zero means
/// that the values were repeated along it, so it has no extent of its own.
struct Extent {
  Index rows = 0;
  Index cols = 0;

  bool holds(Index row, Index col) const { return (rows == 0 || row < rows) && (cols == 0 || col < cols); }
};

struct Cell {
  Grid* grid = nullptr;
  Index shares = 0;
  Index bits = 0;  ///< of each PE's memory
  Index size = 0;  ///< values in use; none when counting
  Extent extent;   ///< a vector's length is its `cols`
  bool is_mask = false;
  Matrix storage;
  bit::Words planes;  ///< on the bit engine the values are here, and `storage` is only a view of them

  float* values() { return storage.view().data; }
};

}  // namespace detail
}  // namespace dapsim
