#include <dapsim/io/onnx/columns.hpp>

#include <algorithm>
#include <cmath>

#include <fmt/ranges.h>

#include <dapsim/io/file/limits.hpp>
#include <dapsim/io/onnx/metadata.hpp>
#include <dapsim/io/text/number.hpp>

namespace dapsim::onnx_io {
namespace {

void require(bool fits, std::string_view key) {
  if (!fits) refuse("the entry dapsim.{} does not fit the network and its other columns", key);
}

void write_features(const Columns& columns, onnx::ModelProto& proto) {
  std::vector<std::size_t> counts;
  std::vector<std::string> values;
  for (const std::vector<std::string>& categories : columns.categories) {
    counts.push_back(categories.size());
    values.insert(values.end(), categories.begin(), categories.end());
  }
  if (!values.empty()) {
    add_entry(proto, "category_counts", fmt::format("{}", fmt::join(counts, ",")));
    add_entry(proto, "categories", join_names(values));
  }
  if (!columns.means.empty())
    add_entry(proto, "feature_means", fmt::format("{}", fmt::join(columns.means, ",")));
  if (columns.missing != Missing::refuse) write_entry(proto, "missing", columns.missing);
}

/// Returns the number of inputs that the features make.
Index read_features(const onnx::ModelProto& proto, Columns& columns) {
  const Index features = columns.with(Role::feature).size();
  Index inputs = features;
  if (const auto counts = find_entry(proto, "category_counts")) {
    const std::vector<std::string> values = split_names(find_entry(proto, "categories").value_or(""));
    std::span<const std::string> rest = values;
    for (const std::string& text : split_names(*counts)) {
      const Index count = parse_count(text).value_or(SIZE_MAX);
      require(count <= std::min(rest.size(), max_categories), "category_counts");
      const auto own = rest.first(count);
      columns.categories.emplace_back(own.begin(), own.end());
      rest = rest.subspan(count);
      if (count > 0) inputs += count - 1;
    }
    require(rest.empty() && columns.categories.size() == features, "category_counts");
    require(std::ranges::all_of(values,
                                [](const std::string& value) { return !value.empty() && is_utf8(value); }),
            "categories");
  }
  if (const auto means = find_entry(proto, "feature_means")) {
    for (const std::string& text : split_names(*means)) {
      columns.means.push_back(parse_plain<float>(text).value_or(INFINITY));
      require(std::isfinite(columns.means.back()), "feature_means");
    }
    require(columns.means.size() == features, "feature_means");
  }
  if (find_entry(proto, "missing")) columns.missing = read_entry<Missing>(proto, "missing");
  return inputs;
}

}  // namespace

void write_columns(const Columns& columns, onnx::ModelProto& proto) {
  if (columns.empty()) return;
  std::string roles;
  for (const Role role : columns.roles) roles += static_cast<char>(role);
  std::vector<std::string> labels(columns.labels.size());
  std::ranges::transform(columns.labels, labels.begin(), [](Index i) { return std::to_string(i + 1); });
  add_entry(proto, "column_roles", roles);
  if (!columns.names.empty()) add_entry(proto, "column_names", join_names(columns.names));
  if (!labels.empty()) add_entry(proto, "label_columns", join_names(labels));
  write_features(columns, proto);
}

Columns read_columns(const onnx::ModelProto& proto, Index inputs) {
  const auto roles = find_entry(proto, "column_roles");
  if (!roles) return {};
  Columns columns;
  require(roles->find_first_not_of("fl-nd") == std::string_view::npos, "column_roles");
  for (const char letter : *roles) columns.roles.push_back(static_cast<Role>(letter));
  require(read_features(proto, columns) == inputs, "column_roles");
  if (const auto list = find_entry(proto, "column_names")) {
    columns.names = split_names(*list);
    require(columns.names.size() == roles->size(), "column_names");
  }
  if (const auto list = find_entry(proto, "label_columns")) {
    for (const std::string& text : split_names(*list)) {
      const Index number = parse_count(text).value_or(0);
      require(number >= 1 && number <= roles->size() && columns.roles[number - 1] == Role::label,
              "label_columns");
      columns.labels.push_back(number - 1);
    }
  }
  return columns;
}

}  // namespace dapsim::onnx_io
