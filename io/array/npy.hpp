// NumPy's .npy format, versions 1 to 3:
// https://numpy.org/doc/stable/reference/generated/numpy.lib.format.html
#pragma once

#include <iosfwd>

#include <dapsim/io/array/binary_array.hpp>

namespace dapsim {

bool is_npy(InputFile& file);
Array read_npy(InputFile& file);
/// As float32 in C order.
void write_npy(std::ostream& out, View matrix);

}  // namespace dapsim
