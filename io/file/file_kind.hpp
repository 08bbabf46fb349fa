// Opens a file for one of the readers, or says what it is instead and what to do with it.
#pragma once

#include <dapsim/io/file/input_file.hpp>

namespace dapsim {

/// What a reader is looking for.
enum class Content : std::uint8_t { data_set, matrix, layer_list, model };

/// Throws InputError for a folder, and for a file in a known format that the reader of `wanted` does not
/// take.
InputFile open_as(Content wanted, const std::filesystem::path& path);

}  // namespace dapsim
