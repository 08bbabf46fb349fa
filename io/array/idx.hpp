// MNIST's IDX format: two zero bytes, a type, the number of dimensions, their lengths and the values, all
// with the high byte first.
#pragma once

#include <dapsim/io/array/binary_array.hpp>

namespace dapsim {

bool is_idx(InputFile& file);
/// Whether its lengths too are those of an array that could be read.
bool has_sound_idx_header(InputFile& file);
/// For a file that `is_idx`.
Array read_idx(InputFile& file);

}  // namespace dapsim
