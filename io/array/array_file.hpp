// The formats that hold one array of numbers: .npy, IDX and Matrix Market.
#pragma once

#include <optional>

#include <dapsim/io/array/array.hpp>
#include <dapsim/io/file/input_file.hpp>

namespace dapsim {

/// Nothing, with the file left unread, if it is in none of them.
std::optional<Array> read_if_array(InputFile& file);

}  // namespace dapsim
