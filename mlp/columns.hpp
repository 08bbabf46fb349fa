// How a training table was read, so that other tables can be read the same way.
#pragma once

#include <string>
#include <vector>

#include <dapsim/simulator/index.hpp>

namespace dapsim {

enum class Role : char { feature = 'f', label = 'l', ignored = '-' };

/// Empty if the patterns did not come from a table.
struct Columns {
  std::vector<Role> roles{};
  std::vector<std::string> names{};  ///< one a column, or none if there was no header
  std::vector<Index> labels{};       ///< the columns of that role, in the order of the outputs

  bool empty() const { return roles.empty(); }
  bool operator==(const Columns&) const = default;
};

}  // namespace dapsim
