// The different values in a feature of text, each of which becomes an input.
#pragma once

#include <functional>
#include <map>
#include <optional>
#include <string>
#include <vector>

#include <dapsim/io/file/place.hpp>

namespace dapsim {

class Categories {
 public:
  Categories() = default;
  /// Those of a model. Another letter case will do for each.
  explicit Categories(const std::vector<std::string>& trained);

  /// Its position in `values()`. Accents may be composed or combining.
  std::optional<Index> find(std::string_view text) const;
  Index add(std::string_view text, const Place& place);
  const std::vector<std::string>& values() const { return values_; }

  /// Throws InputError if the values are numbers, but for their units or for one word, or are mostly
  /// fractions.
  void refuse_numbers(std::string_view column, std::string_view advice) const;
  /// Throws InputError if two values are `loosely` the same. `number` is the column's, from 1.
  void refuse_twins(std::string_view column, Index number) const;
  /// Throws InputError if a value is not UTF-8 text on one line.
  void refuse_damage(std::string_view column) const;

 private:
  bool any_case_ = false;
  std::vector<std::string> values_;
  std::vector<std::string> places_;  // where each was first seen
  std::map<std::string, Index, std::less<>> positions_;
};

}  // namespace dapsim
