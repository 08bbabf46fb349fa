// An array of numbers with any number of dimensions.
#pragma once

#include <vector>

#include <dapsim/simulator/matrix.hpp>

namespace dapsim {

struct Array {
  Matrix values;  ///< stored by rows: one for each first index, with the other dimensions flattened as C does
  std::vector<Index> shape;
};

}  // namespace dapsim
