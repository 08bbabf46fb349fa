// The body of a .npy or IDX file: an array of any number of dimensions, packed in binary.
#pragma once

#include <bit>
#include <vector>

#include <dapsim/io/array/array.hpp>
#include <dapsim/io/file/input_file.hpp>

namespace dapsim {

struct ArrayHeader {
  char kind = 'f';  ///< in NumPy's letters: f for float, i for signed, u for unsigned, b for Boolean
  Index value_bytes = 4;
  std::endian byte_order = std::endian::little;
  bool fortran_order = false;  ///< the first index changes fastest
  std::vector<Index> shape{};
};

/// Reads the rest of the file, which must be just what the header describes, and all finite as floats.
Array read_array_body(InputFile& file, const ArrayHeader& header);

}  // namespace dapsim
