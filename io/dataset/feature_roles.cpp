#include <dapsim/io/dataset/feature_roles.hpp>

#include <algorithm>
#include <cmath>
#include <unordered_set>

#include <fmt/format.h>

namespace dapsim {
namespace {

// `id`, `user_id`, `PassengerId`, or what pandas calls an index that it has saved and read again.
bool is_id_name(std::string_view name) {
  const std::string lower = lower_case(name);
  return lower == "id" || lower == "index" || lower == "unnamed: 0" || lower.ends_with("_id") ||
         lower.ends_with(" id") || name.ends_with("Id") ||
         (name.ends_with("ID") && name[name.size() - 3] >= 'a');
}

// From 0 or 1. In the next of several files, the count may begin again.
bool counts_the_rows(const Matrix& values, Index column, std::span<const Index> first_rows) {
  constexpr Index fewest_rows = 10;  // fewer numbers in order could be chance
  double expected = -1;
  for (Index row = 0; row < values.rows(); ++row, ++expected) {
    const float value = values(row, column);
    if ((value == 0 || value == 1) && std::ranges::binary_search(first_rows, row)) expected = value;
    if (expected < 0 || value != static_cast<float>(expected)) return false;
  }
  return values.rows() >= fewest_rows * first_rows.size();
}

bool are_ids(const Matrix& values, Index column) {
  std::unordered_set<float> different;
  for (Index row = 0; row < values.rows(); ++row) {
    if (values(row, column) != std::trunc(values(row, column))) return false;
    different.insert(values(row, column));
  }
  return different.size() > 2 && mostly_differ(different.size(), values.rows());
}

Role role_of(const FeatureReader& reader, Index at, const Matrix& values) {
  constexpr Index few = 20;  // even in a table so small that none comes twice, these may be categories
  const Feature& feature = reader.features()[at];
  if (feature.stated) return Role::feature;
  if (!feature.is_text) {
    const bool numbers_rows =
        counts_the_rows(values, at, reader.first_rows()) || (is_id_name(feature.name) && are_ids(values, at));
    return numbers_rows ? Role::numbering : Role::feature;
  }
  if (!feature.declared && !is_id_name(feature.name))
    feature.categories.refuse_numbers(feature.description, feature.advice());
  const Index different = feature.categories.values().size();
  return feature.overflowed || (different > few && mostly_differ(different, reader.filled(at)))
             ? Role::distinct
             : Role::feature;
}

}  // namespace

std::vector<Role> sift_features(const FeatureReader& reader, const Matrix& values, Index inputs,
                                const Place& file, std::vector<std::string>& warnings) {
  std::vector<Role> roles;
  Index most_inputs = 0;
  for (const Feature& feature : reader.features()) {
    if (reader.filled(roles.size()) == 0) {
      reader.check_gaps(feature);
      file.fail(
          fmt::format("{} has no values; use --ignore-column {}", feature.description, feature.column + 1));
    }
    roles.push_back(role_of(reader, roles.size(), values));
    if (roles.back() != Role::distinct)
      most_inputs += feature.is_text ? feature.categories.values().size() : 1;
  }
  const Feature& first = reader.features().front();
  if (most_inputs == 0) {
    file.fail(
        fmt::format("{} differs in most rows, as names do, and there is no other feature; to keep it, use "
                    "--categorical {}",
                    first.description, first.column + 1));
  }
  const bool others = std::ranges::count(roles, Role::feature) > 0;
  if (others && most_inputs != inputs) return roles;
  for (Index i = 0; i < roles.size(); ++i) {
    if (roles[i] != Role::numbering) continue;
    roles[i] = Role::feature;
    if (!others) continue;
    warnings.push_back(
        fmt::format("{}: {} only numbers the rows, but is a feature because --net has an input for it",
                    file.text(), reader.features()[i].description));
  }
  return roles;
}

}  // namespace dapsim
