// The end of a file's name, which chooses the format of an output.
#pragma once

#include <filesystem>

#include <dapsim/simulator/base/names.hpp>

namespace dapsim {

/// In lower case, with its dot.
inline std::string extension_of(const std::filesystem::path& path) {
  return lower_case(path.extension().native());
}

}  // namespace dapsim
