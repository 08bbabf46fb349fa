#include <dapsim/io/table/table_layout.hpp>

#include <algorithm>
#include <array>
#include <cmath>
#include <limits>
#include <map>
#include <set>
#include <span>

#include <fmt/format.h>

#include <dapsim/io/number.hpp>
#include <dapsim/io/table/fields.hpp>
#include <dapsim/io/text.hpp>

namespace dapsim {
namespace {

using Rows = std::span<const SampleRow>;
using Cells = std::span<const std::string>;

bool starts_comment(std::string_view cell) { return cell == "#" || cell.starts_with("# "); }

bool is_number(std::string_view cell) { return parse_number(cell).has_value(); }

bool is_fraction(std::string_view cell) {
  const float value = parse_number(cell).value_or(0);
  return value != std::trunc(value);
}

// Text that could be a name. A gap, `5%` and a row typed with the wrong separator (`1;2;cat`) are not.
bool is_word(std::string_view cell) {
  if (is_missing(cell) || is_number(cell)) return false;
  if (std::ranges::none_of(cell, is_digit)) return true;
  const auto is_letter = [](char c) { return static_cast<unsigned char>(c) >= 'A'; };
  Index separated_digits = 0;
  for (Index i = 1; i < cell.size(); ++i) {
    if (is_digit(cell[i - 1]) && std::string_view(",;|\t").find(cell[i]) != std::string_view::npos) {
      ++separated_digits;
    }
  }
  return std::ranges::any_of(cell, is_letter) && separated_digits < 2;
}

Index count(Cells cells, bool (*test)(std::string_view)) {
  return static_cast<Index>(std::ranges::count_if(cells, test));
}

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

// What most rows of numbers look like.
TableColumns usual_columns(Rows rows) {
  std::map<Index, Index> votes{{0, 0}};
  Index width = 0;
  for (const SampleRow& row : rows) {
    if (holds_numbers(row) && ++votes[row.cells.size()] > votes[width]) width = row.cells.size();
  }
  if (width == 0) {
    rows.back().place.fail(fmt::format("no row down to here holds a number; this one starts with {}",
                                       excerpt(rows.back().cells.front())));
  }
  std::vector<Index> texts(width);
  for (const SampleRow& row : rows) {
    if (row.cells.size() != width || !holds_numbers(row)) continue;
    for (Index i = 0; i < width; ++i)
      texts[i] += is_number(row.cells[i]) || is_missing(row.cells[i]) ? 0U : 1U;
  }
  TableColumns columns{.count = width};
  for (const Index text : texts) columns.is_text.push_back(2 * text > votes[width]);
  return columns;
}

// How many cells at the start of a row run 0, 1, 2...: the names that pandas gives to unnamed columns.
Index numbered_names(Cells cells) {
  Index length = 0;
  while (length < cells.size() && parse_count(cells[length]) == length) ++length;
  return length;
}

// `,0,1,2` or `0,1,2,label`.
bool is_pandas_header(Cells cells, const TableColumns& columns) {
  const bool indexed = cells.front().empty();
  const Cells names = cells.subspan(indexed ? 1 : 0);
  const Cells rest = names.subspan(numbered_names(names));
  if (cells.size() != columns.count || !std::ranges::all_of(rest, is_word)) return false;
  const Index numbered = names.size() - rest.size();
  return indexed ? numbered >= 2 : numbered >= 3 && !rest.empty() && !columns.is_text.back();
}

// `150,4,setosa,versicolor,virginica`: patterns, features and the names of the classes.
bool is_scikit_learn_title(Cells cells, const TableColumns& columns) {
  return cells.size() >= 4 && parse_count(cells[0]) && parse_count(cells[1]) == columns.count - 1 &&
         !columns.is_text.back() && std::ranges::all_of(cells.subspan(2), is_word);
}

// A header does not name a column of text after one of its values.
bool shares_a_label(Cells cells, Rows below, const TableColumns& columns) {
  if (cells.size() != columns.count) return false;
  return std::ranges::any_of(below, [&](const SampleRow& row) {
    if (row.cells.size() != columns.count || !holds_numbers(row)) return false;
    for (Index i = 0; i < columns.count; ++i) {
      if (columns.is_text[i] && row.cells[i] == cells[i]) return true;
    }
    return false;
  });
}

bool is_heading(Cells cells, Rows below, const TableColumns& columns) {
  if (columns.is_comment(cells.front(), cells.size())) return true;
  if (is_pandas_header(cells, columns) || is_scikit_learn_title(cells, columns)) return true;
  if (cells.size() == 1) return is_word(cells.front());
  Index misplaced_words = 0;
  for (Index i = 0; i < cells.size(); ++i) {
    if ((i >= columns.count || !columns.is_text[i]) && is_word(cells[i])) ++misplaced_words;
  }
  return misplaced_words > count(cells, is_number) && !is_number(cells.front()) &&
         !shares_a_label(cells, below, columns);
}

// `400,410,420,class`: wavelengths or years, and the label's usual name.
bool has_numbers_for_names(Cells cells, Rows below, const TableColumns& columns) {
  return cells.size() == columns.count && std::ranges::any_of(cells, is_label_name) &&
         !shares_a_label(cells, below, columns);
}

Index find_first_row(Rows rows, const TableColumns& columns) {
  Index first = 0;
  for (Index i = 0; i + 1 < rows.size(); ++i) {
    const Cells cells = rows[i].cells;
    const Rows below = rows.subspan(i + 1);
    const bool has_header = i > 0 && rows[i - 1].cells.size() == columns.count;
    if (is_heading(cells, below, columns) || (!has_header && has_numbers_for_names(cells, below, columns))) {
      first = i + 1;
    } else if (cells.size() == columns.count || !is_word(cells.front())) {
      break;
    }
    // Otherwise it is like `Year,2024`: a title if a header follows, and a short row of data if not.
  }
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
  if (!starts_comment(last.cells.front()) && last.cells.size() > columns.count && separator != blanks &&
      count(last.cells, is_number) == 0) {
    rows.front().place.fail(fmt::format("{}, but the header on line {} names {} columns",
                                        counted(columns.count, "value"), last.place.line, last.cells.size()));
  }
}

void refuse_numbered_header(Rows rows) {
  const Cells first = rows.front().cells;
  if (rows.size() < 2 || first.size() < 3 || numbered_names(first) != first.size()) return;
  if (2 * count(rows[1].cells, is_fraction) <= first.size()) return;
  rows.front().place.fail(
      "the row 0, 1, 2... could be a header or data; remove it if it is a header, or write its 0 as 0.0");
}

}  // namespace

bool is_label_name(std::string_view name) {
  constexpr auto names = std::to_array<std::string_view>({"label", "labels", "class", "target"});
  return std::ranges::count(names, lower_case(name)) != 0;
}

std::string TableColumns::describe(Index column) const {
  if (names.empty() || names[column].empty()) return fmt::format("column {}", column + 1);
  return fmt::format("column {} ({})", column + 1, excerpt(names[column]));
}

bool TableColumns::is_comment(std::string_view first_cell, Index width) const {
  return starts_comment(first_cell) && (width != count || !is_text.front());
}

TableLayout find_layout(std::vector<SampleRow> sample, char separator) {
  TableLayout layout;
  layout.margin = remove_margin(sample);
  const Rows rows = sample;
  // Titles may hold numbers and outvote a short table, so the columns are judged again without them.
  layout.first_row = find_first_row(rows, usual_columns(rows));
  const Rows data = rows.subspan(layout.first_row);
  layout.columns = usual_columns(data);
  if (layout.first_row == 0) {
    refuse_numbered_header(data);
  } else {
    name_columns(rows.first(layout.first_row), data, separator, layout.columns);
  }
  return layout;
}

}  // namespace dapsim
