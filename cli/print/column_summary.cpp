#include <dapsim/cli/print/column_summary.hpp>

#include <map>
#include <utility>

#include <fmt/format.h>
#include <nlohmann/json.hpp>

#include <dapsim/io/text/text.hpp>

namespace dapsim::cli {
namespace {

std::string_view use_of(Role role, bool categorical) {
  if (role == Role::feature) return categorical ? "categories" : "numbers";
  if (role == Role::label) return "label";
  if (role == Role::ignored) return "ignored";
  return role == Role::numbering ? "row numbers" : "mostly different";
}

/// On a few lines at most, however wide the table.
void add_list(Table& table, std::string title, const std::vector<std::string>& items,
              std::string_view remark) {
  constexpr Index line_length = 72;
  constexpr Index most_items = 24;
  if (items.empty()) return;
  std::vector<std::string> pieces;
  const Index shown = items.size() <= most_items ? items.size() : 3;
  pieces.reserve(shown + 2);
  for (Index i = 0; i < shown; ++i) pieces.push_back(items[i] + (i + 1 < shown ? "," : ""));
  if (shown < items.size()) pieces.push_back(fmt::format("and {} more", grouped(items.size() - shown)));
  if (!remark.empty()) pieces.emplace_back(remark);
  std::string line;
  for (const std::string& piece : pieces) {
    if (!line.empty() && line.size() + piece.size() > line_length)
      table.add({std::exchange(title, ""), std::exchange(line, "")});
    line += (line.empty() ? "" : " ") + piece;
  }
  table.add({title, line});
}

}  // namespace

void add_columns(Table& table, Json& json, const Columns& columns) {
  if (columns.empty()) return;
  std::map<std::string_view, std::vector<std::string>> lists;
  Index feature = 0;
  for (Index column = 0; column < columns.roles.size(); ++column) {
    const bool is_feature = columns.roles[column] == Role::feature;
    const bool categorical = is_feature && columns.is_categorical(feature);
    const std::string_view use = use_of(columns.roles[column], categorical);
    const std::string name = columns.names.empty() ? "" : columns.names[column];
    std::string item = name.empty() ? std::to_string(column + 1) : excerpt(name);
    if (name.empty() && lists[use].empty()) item.insert(0, "column ");

    Json entry{{"column", column + 1}, {"name", is_utf8(name) ? name : excerpt(name)}, {"use", use}};
    if (categorical) {
      entry["categories"] = columns.categories[feature];
      item += fmt::format(" ({})", columns.categories[feature].size());
    } else if (is_feature && columns.missing == Missing::mean && !columns.means.empty()) {
      entry["fill"] = columns.means[feature];
    }
    json["columns"].push_back(std::move(entry));
    lists[use].push_back(std::move(item));
    if (is_feature) ++feature;
  }
  add_list(table, "numbers", lists["numbers"], "");
  add_list(table, "categories", lists["categories"], "with an input for each value");
  add_list(table, "left out", lists["row numbers"], "(only numbers the rows)");
  add_list(table, "left out", lists["mostly different"], "(text that differs in most rows)");
  add_list(table, "left out", lists["ignored"], "(as asked)");
}

}  // namespace dapsim::cli
