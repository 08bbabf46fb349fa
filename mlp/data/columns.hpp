// How a training table was read, so that other tables can be read the same way.
#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include <dapsim/simulator/base/index.hpp>
#include <dapsim/simulator/base/names.hpp>

namespace dapsim {

enum class Role : char {
  feature = 'f',
  label = 'l',
  ignored = '-',
  numbering = 'n',  ///< left out, because it only numbers the rows
  distinct = 'd',   ///< left out, because it is text that differs in most rows
};

/// What becomes of a row with a missing value.
enum class Missing : std::uint8_t { refuse, drop, mean };

template <>
inline constexpr auto names<Missing> = std::to_array<std::string_view>({"refuse", "drop", "mean"});

/// Empty if the patterns did not come from a table.
struct Columns {
  std::vector<Role> roles{};
  std::vector<std::string> names{};  ///< one a column, or none if there was no header
  std::vector<Index> labels{};       ///< the columns of that role, in the order of the outputs
  /// For each feature, the values that have an input each, or none if it is a number. Empty if all are
  /// numbers.
  std::vector<std::vector<std::string>> categories{};
  std::vector<float> means{};  ///< for each feature, to fill its gaps; empty if they are not known
  Missing missing = Missing::refuse;

  bool empty() const { return roles.empty(); }
  /// `feature` counts among the features, not among all the columns.
  bool is_categorical(Index feature) const {
    return feature < categories.size() && !categories[feature].empty();
  }
  /// The columns of one role, in order.
  std::vector<Index> with(Role role) const {
    std::vector<Index> found;
    for (Index column = 0; column < roles.size(); ++column) {
      if (roles[column] == role) found.push_back(column);
    }
    return found;
  }
  bool operator==(const Columns&) const = default;
};

}  // namespace dapsim
