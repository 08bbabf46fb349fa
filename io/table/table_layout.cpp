#include <dapsim/io/table/table_layout.hpp>

#include <algorithm>
#include <array>
#include <cmath>
#include <limits>
#include <set>
#include <span>

#include <fmt/format.h>

#include <dapsim/io/table/fields.hpp>
#include <dapsim/io/table/heading.hpp>
#include <dapsim/io/text/number.hpp>
#include <dapsim/io/text/text.hpp>

namespace dapsim {
namespace {

using Rows = SampleRows;
using Cells = std::span<const std::string>;

Index leading_gaps(Cells cells) {
  return static_cast<Index>(std::ranges::find_if_not(cells, &std::string::empty) - cells.begin());
}

// A title, being one cell, may stand in the margin.
Index remove_margin(std::span<SampleRow> rows) {
  constexpr Index unknown = std::numeric_limits<Index>::max();
  Index margin = unknown;
  for (const SampleRow& row : rows) {
    const Index gaps = leading_gaps(row.cells);
    if (row.cells.size() > gaps + 1 || is_number(row.cells.back())) margin = std::min(margin, gaps);
  }
  if (margin == unknown) return 0;
  for (SampleRow& row : rows) {
    const auto gaps = static_cast<std::ptrdiff_t>(std::min(margin, leading_gaps(row.cells)));
    row.cells.erase(row.cells.begin(), row.cells.begin() + gaps);
  }
  return margin;
}

bool holds_numbers(const SampleRow& row) {
  return !starts_comment(row.cells.front()) && std::ranges::any_of(row.cells, is_number);
}

// The width that the most rows fit. A title of one cell has no say.
Index usual_width(Rows rows) {
  std::pair<Index, Index> best{0, 1};  // rows, and their width
  const auto votes = [](const SampleRow& row) {
    return holds_numbers(row) || (row.cells.size() > 1 && !starts_comment(row.cells.front()));
  };
  std::vector<const SampleRow*> voters;
  for (const SampleRow& row : rows) {
    if (votes(row)) voters.push_back(&row);
  }
  for (const SampleRow* row : voters) {
    const auto fitting =
        std::ranges::count_if(voters, [&](const SampleRow* other) { return other->fits(row->cells.size()); });
    best = std::max(best, {static_cast<Index>(fitting), row->cells.size()});
  }
  return best.second;
}

// Rows above the first number may be headings, so they count only if there are no others.
TableColumns usual_columns(Rows rows, Index width) {
  constexpr Index too_many_for_slips = 10;
  std::vector<const SampleRow*> voters;
  for (const SampleRow& row : rows) {
    if (row.fits(width) && !starts_comment(row.cells.front())) voters.push_back(&row);
  }
  const auto first = std::ranges::find_if(voters, [](const SampleRow* row) { return holds_numbers(*row); });
  if (first != voters.end()) voters.erase(voters.begin(), first);
  TableColumns columns{.count = width};
  for (Index i = 0; i < width; ++i) {
    std::ptrdiff_t lead_of_text = 0;
    bool any_number = false;
    std::set<std::string_view> texts;
    for (const SampleRow* row : voters) {
      if (i >= row->cells.size()) continue;
      if (is_number(row->cells[i])) {
        --lead_of_text;
        any_number = true;
      } else if (!is_missing(row->cells[i])) {
        if (!is_gap_among_numbers(row->cells[i])) ++lead_of_text;
        texts.insert(row->cells[i]);
      }
    }
    columns.is_text.push_back(any_number ? lead_of_text > 0 || texts.size() >= too_many_for_slips
                                         : !texts.empty());
  }
  const auto is_flag = [&](Index i) {
    return std::ranges::all_of(voters, [&](const SampleRow* row) {
      return i < row->cells.size() && (row->cells[i] == "0" || row->cells[i] == "1");
    });
  };
  columns.ends_in_flag = columns.count > 2 && is_flag(columns.count - 1) && !is_flag(columns.count - 2);
  return columns;
}

bool first_column_is_distinct(Rows rows) {
  std::set<std::string_view> seen;
  return std::ranges::all_of(rows, [&](const SampleRow& row) {
    return !is_fraction(row.cells.front()) && seen.insert(row.cells.front()).second;
  });
}

// R leaves the column of row names out of the header. A title may be one cell short by chance, so this is
// stricter.
bool first_column_is_row_names(Rows rows, const TableColumns& columns) {
  constexpr Index enough_rows = 5;
  if (rows.size() < enough_rows) return false;
  if (columns.is_text.front()) return first_column_is_distinct(rows);
  float expected = parse_number(rows.front().cells.front()) == 0.0F ? 0 : 1;
  return std::ranges::all_of(
      rows, [&](const SampleRow& row) { return parse_number(row.cells.front()) == expected++; });
}

// A matrix has no options to settle a doubt, so only the names that pandas writes raise one.
void refuse_doubt(const SampleRow& row, bool is_matrix) {
  if (!is_matrix) {
    row.place.fail(fmt::format("the row {} could be a header or data; say which with --header or --no-header",
                               excerpts(row.cells)));
  }
  if (row.cells.size() > 1 && row.cells[0] == "0" && row.cells[1] == "1")
    row.place.fail(
        "the row 0, 1, 2... could be a header or data; remove it if it is a header, or write its 0 as 0.0");
}

// It names every column, or all but the row names or the last.
bool is_whole_header(const SampleRow& row, Rows below, const TableColumns& columns) {
  if (row.cells.size() == columns.count) return true;
  return row.cells.size() > 1 && row.cells.size() + 1 == columns.count &&
         !starts_comment(row.cells.front()) &&
         (row.fits(columns.count) || first_column_is_row_names(below, columns));
}

// A spreadsheet pads a title to the table's width, and above a column of text it could be a value.
bool is_lone_title(Rows rows, const Columns& trained) {
  const Cells cells = rows.front().cells;
  const auto shares = [&](const SampleRow& row) { return row.cells.front() == cells.front(); };
  const auto lists = [&](const auto& values) { return std::ranges::count(values, cells.front()) > 0; };
  return rows.size() > 1 && cells.size() == 1 && std::ranges::none_of(trained.categories, lists) &&
         is_word(cells.front()) && std::ranges::none_of(rows.subspan(1), shares);
}

Index count_headings(Rows rows, const TableColumns& columns, const DataOptions& options, bool is_matrix) {
  Index headings = 0;
  bool has_header = false;
  for (Index i = 0; i < rows.size(); ++i) {
    const SampleRow& row = rows[i];
    const Rows below = rows.subspan(i + 1);
    if (!below.empty() && is_worded_heading(row, below, columns)) {
      headings = i + 1;
      has_header = has_header || is_whole_header(row, below, columns);
      continue;
    }
    if (has_header) break;
    // It is like `Year,2024`: a title if a header follows, and a row of data if not.
    if (row.cells.size() != columns.count && is_word(row.cells.front()) && !below.empty()) continue;
    const RowKind kind =
        options.header ? RowKind::heading : judge_first_row(row, below, columns, options.trained);
    if (kind == RowKind::doubtful) refuse_doubt(row, is_matrix);
    if (kind != RowKind::heading) break;
    headings = i + 1;
    has_header = true;
  }
  while (!has_header && is_lone_title(rows.subspan(headings), options.trained)) ++headings;
  return headings;
}

Index find_first_row(Rows rows, const DataOptions* options) {
  const TableColumns columns = usual_columns(rows, usual_width(rows));
  Index first = 0;
  if (options == nullptr) {
    first = count_headings(rows, columns, {}, true);
  } else if (options->header.value_or(true)) {
    first = count_headings(rows, columns, *options, false);
  }
  while (first + 1 < rows.size() && columns.is_comment(rows[first].cells.front(), rows[first].cells.size()))
    ++first;
  if (first == rows.size()) rows.back().place.fail("this is the header, and there are no rows below it");
  return first;
}

// The heading with the most different names, since a row of units or of groups repeats itself.
std::vector<std::string> find_names(Rows headings, Index width) {
  std::vector<std::string> best;
  Index most = 0;
  for (const SampleRow& row : headings) {
    std::vector<std::string> names = row.cells;
    if (names.size() > width && names.front() == "#") names.erase(names.begin());
    if (names.size() != width) continue;
    if (names.front().starts_with("# ")) names.front().erase(0, 2);
    const Index different = std::set(names.begin(), names.end()).size();
    if (different < most) continue;
    most = different;
    best = std::move(names);
  }
  return best;
}

void name_columns(Rows headings, Rows rows, char separator, TableColumns& columns) {
  columns.names = find_names(headings, columns.count);
  if (!columns.names.empty()) {
    columns.has_row_names = columns.names.front().empty() && first_column_is_distinct(rows);
    return;
  }
  std::vector<std::string> names = find_names(headings, columns.count - 1);
  if (names.size() >= 2 && first_column_is_row_names(rows, columns)) {
    names.emplace(names.begin());
    columns.names = std::move(names);
    columns.has_row_names = true;
    return;
  }
  const SampleRow& last = headings.back();
  if (names.size() >= 2 && names == last.cells && last.fits(columns.count)) {
    names.emplace_back();
    columns.names = std::move(names);
    return;
  }
  if (!starts_comment(last.cells.front()) && last.cells.size() > columns.count && separator != blanks &&
      std::ranges::none_of(last.cells, is_number)) {
    rows.front().place.fail(fmt::format("{}, but the header on line {} names {} columns",
                                        counted(columns.count, "value"), last.place.line, last.cells.size()));
  }
}

}  // namespace

bool is_fraction(std::string_view cell) {
  const float value = parse_number(cell).value_or(0);
  return value != std::trunc(value);
}

bool starts_comment(std::string_view cell) { return cell == "#" || cell.starts_with("# "); }

bool is_label_name(std::string_view name) {
  constexpr auto names = std::to_array<std::string_view>({"label", "labels", "class", "target"});
  return std::ranges::count(names, lower_case(name)) != 0;
}

std::string TableColumns::describe(Index column) const {
  if (name(column).empty()) return fmt::format("column {}", column + 1);
  return fmt::format("column {} ({})", column + 1, excerpt(names[column]));
}

bool TableColumns::is_comment(std::string_view first_cell, Index width) const {
  return starts_comment(first_cell) && (width != count || !is_text.front());
}

TableLayout find_layout(std::vector<SampleRow> sample, char separator, const DataOptions* options) {
  TableLayout layout;
  layout.margin = remove_margin(sample);
  const Rows rows = sample;
  if (options == nullptr && std::ranges::none_of(rows, holds_numbers)) {
    rows.back().place.fail(fmt::format("no row down to here holds a number; this one starts with {}",
                                       excerpt(rows.back().cells.front())));
  }
  layout.first_row = find_first_row(rows, options);
  // Titles may hold numbers and outvote a short table, so the columns are judged again without them.
  const Rows data = rows.subspan(layout.first_row);
  const Rows headings = rows.first(layout.first_row);
  Index width = usual_width(data);
  // The header may name columns at the right that are empty in all of these rows.
  if (!headings.empty() && headings.back().cells.size() > width &&
      !starts_comment(headings.back().cells.front()) && data.front().fits(headings.back().cells.size())) {
    width = headings.back().cells.size();
  }
  layout.columns = usual_columns(data, width);
  if (!headings.empty() && (options == nullptr || options->header.value_or(true)))
    name_columns(headings, data, separator, layout.columns);
  return layout;
}

}  // namespace dapsim
