#include <dapsim/io/dataset/column_match.hpp>

#include <algorithm>
#include <map>
#include <optional>

#include <fmt/ranges.h>

#include <dapsim/io/text/text.hpp>

namespace dapsim {
namespace {

/// For each column of the training table, where it is in this one, if anywhere.
using Places = std::vector<std::optional<Index>>;

// Columns that share a name pair off in order, and letter case counts only where it tells names apart.
Places places_by_name(const Columns& trained, const TableColumns& table) {
  Places places(trained.names.size());
  std::vector<bool> taken(table.count);
  for (const bool exact : {true, false}) {
    const auto key = [&](const std::string& name) { return exact ? name : lower_case(composed(name)); };
    std::multimap<std::string, Index> unpaired;
    for (Index column = 0; column < table.count; ++column) {
      if (!taken[column]) unpaired.emplace(key(table.names[column]), column);
    }
    for (Index i = 0; i < places.size(); ++i) {
      const auto [first, last] = unpaired.equal_range(key(trained.names[i]));
      if (places[i] || first == last) continue;
      places[i] = first->second;
      taken[first->second] = true;
      unpaired.erase(first);
    }
  }
  return places;
}

/// The columns of one role, in the training table's order. Those that this table lacks are left out.
std::vector<Index> columns_of(Role role, const Columns& trained, const Places& places) {
  std::vector<Index> found;
  for (Index i = 0; i < places.size(); ++i) {
    const std::optional<Index> place = places[i];
    if (trained.roles[i] == role && place) found.push_back(*place);
  }
  return found;
}

/// As --label-column would say it. Empty if a label is lacking.
std::string label_option(const Columns& trained, const Places& places) {
  std::vector<Index> numbers;
  for (const Index label : trained.labels) {
    const std::optional<Index> place = places[label];
    if (!place) return "";
    numbers.push_back(*place + 1);
  }
  return fmt::format("{}", fmt::join(numbers, ","));
}

ColumnRoles match_by_name(const TableColumns& table, DataOptions options, const Place& file) {
  const Columns& trained = options.trained;
  const Places places = places_by_name(trained, table);
  const auto require = [&](Index i, std::string_view what, std::string_view otherwise) {
    if (places[i]) return;
    file.fail(
        fmt::format("it has no column {}, which was {} in training; its columns are {}. Rename one, or {}",
                    excerpt(trained.names[i]), what, excerpts(table.names), otherwise));
  };
  for (Index i = 0; i < places.size(); ++i) {
    if (trained.roles[i] == Role::feature) require(i, "a feature", "remove the header to go by position");
  }
  const std::vector<Index> features = columns_of(Role::feature, trained, places);

  if (options.label_column.empty()) options.label_column = label_option(trained, places);
  if (options.label_column.empty()) {
    if (options.labels_optional) return {.features = features, .labels = {}};
    for (const Index label : trained.labels)
      require(label, "the label", "if it has no labels, give it to 'dapsim predict'");
  }
  return assign_labels(table, features, options, file);
}

bool is_label(Role role) { return role == Role::label; }
bool is_left_out(Role role) { return role != Role::feature && role != Role::label; }

/// Where the columns would be if those of the roles `dropped` had been taken out, if this table could be
/// that.
std::optional<Places> places_without(bool (*dropped)(Role), const Columns& trained,
                                     const TableColumns& table) {
  Places places;
  Index count = 0;
  for (const Role role : trained.roles)
    places.push_back(dropped(role) ? std::nullopt : std::optional(count++));
  if (count != table.count) return std::nullopt;
  Index feature = 0;
  for (const Index column : columns_of(Role::feature, trained, places)) {
    if (!could_be_feature(table, column, trained.is_categorical(feature++))) return std::nullopt;
  }
  return places;
}

ColumnRoles match_by_position(const TableColumns& table, DataOptions options, const Place& file) {
  const Columns& trained = options.trained;
  std::optional<Places> places = places_without([](Role) { return false; }, trained, table);
  if (!places) places = places_without(is_left_out, trained, table);
  if (const auto unlabelled = places_without(is_label, trained, table);
      unlabelled && options.labels_optional) {
    if (places && options.label_column.empty() && options.ignore_columns.empty()) {
      file.fail(
          "it could be the training table without its label, or without what was ignored; say which with "
          "--ignore-column or --label-column");
    }
    places = places ? std::nullopt : unlabelled;
  }
  options.categorical_columns.clear();
  if (!places) return assign_roles(table, options, file);

  if (options.label_column.empty()) options.label_column = label_option(trained, *places);
  if (options.label_column.empty()) options.label_column = "none";
  for (const Role role : {Role::ignored, Role::numbering, Role::distinct}) {
    if (role == Role::ignored && !options.ignore_columns.empty()) continue;
    for (const Index column : columns_of(role, trained, *places))
      options.ignore_columns.push_back(std::to_string(column + 1));
  }
  return assign_roles(table, options, file);
}

bool is_among(const std::vector<Index>& columns, Index column) {
  return std::ranges::count(columns, column) > 0;
}

bool is_among(const std::vector<std::string>& names, std::string_view name) {
  return std::ranges::any_of(names, [&](const std::string& other) {
    return lower_case(composed(other)) == lower_case(composed(name));
  });
}

/// A model that is trained further keeps its inputs, so the options may only repeat what it remembers.
void check_restated(const TableColumns& table, const ColumnRoles& roles, const DataOptions& options,
                    const Place& file) {
  const auto refuse = [&](Index column, std::string_view was, std::string_view option) {
    file.fail(fmt::format("{} was {} in training, and resuming cannot change that: leave it out of {}",
                          table.describe(column), was, option));
  };
  std::vector<Index> ignored;
  for (const std::string& list : options.ignore_columns) {
    // What was left out of the training table need not be in this one.
    if (is_among(options.trained.names, list) && !is_among(table.names, list)) continue;
    std::ranges::copy(find_columns(table, list, "--ignore-column", file), std::back_inserter(ignored));
  }
  for (const Index column : ignored) {
    if (is_among(roles.features, column)) refuse(column, "a feature", "--ignore-column");
    if (is_among(roles.labels, column)) refuse(column, "the label", "--ignore-column");
  }
  for (const std::string& list : options.categorical_columns) {
    for (const Index column : find_columns(table, list, "--categorical", file)) {
      if (is_among(ignored, column) || is_among(roles.labels, column)) continue;
      const auto feature =
          static_cast<Index>(std::ranges::find(roles.features, column) - roles.features.begin());
      if (feature == roles.features.size()) refuse(column, "not a feature", "--categorical");
      if (!options.trained.is_categorical(feature)) refuse(column, "read as numbers", "--categorical");
    }
  }
}

}  // namespace

Columns remember(const TableColumns& table, const ColumnRoles& roles) {
  Columns columns{std::vector(table.count, Role::ignored), table.names, roles.labels};
  if (table.has_row_names) columns.roles.front() = Role::numbering;
  for (const Index column : roles.features) columns.roles[column] = Role::feature;
  for (const Index column : roles.labels) columns.roles[column] = Role::label;
  return columns;
}

ColumnRoles match_roles(const TableColumns& table, const DataOptions& options, const Place& file) {
  if (options.trained.empty()) return assign_roles(table, options, file);
  const bool named = !options.trained.names.empty() && !table.names.empty();
  ColumnRoles roles = named ? match_by_name(table, options, file) : match_by_position(table, options, file);
  if (!options.labels_optional) check_restated(table, roles, options, file);
  return roles;
}

}  // namespace dapsim
