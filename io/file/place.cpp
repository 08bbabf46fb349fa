#include <dapsim/io/file/place.hpp>

#include <fmt/format.h>

#include <dapsim/simulator/base/error.hpp>

namespace dapsim {

std::string Place::text() const {
  if (line != 0) return fmt::format("{}:{}", file, line);
  if (row != 0) return fmt::format("{}, row {}", file, row);
  return std::string(file);
}

void Place::fail(std::string_view message) const { throw InputError(fmt::format("{}: {}", text(), message)); }

}  // namespace dapsim
