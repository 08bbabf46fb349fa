#include <dapsim/io/table/heading.hpp>

#include <algorithm>
#include <cmath>
#include <functional>
#include <map>
#include <set>

#include <dapsim/io/text/number.hpp>
#include <dapsim/io/text/text.hpp>

namespace dapsim {
namespace {

using Cells = std::span<const std::string>;

template <class Test>
Index count(Cells cells, Test test) {
  return static_cast<Index>(std::ranges::count_if(cells, test));
}

using Body = std::vector<Cells>;

/// The rows below `row` that fit the table, but for copies of it, which joined files have.
Body body_under(const SampleRow& row, SampleRows below, Index width) {
  Body body;
  for (const SampleRow& other : below) {
    if (other.fits(width) && other.cells != row.cells) body.emplace_back(other.cells);
  }
  return body;
}

std::vector<std::string_view> values_in(Index column, const Body& body) {
  std::vector<std::string_view> values;
  for (const Cells cells : body) {
    if (column < cells.size() && !is_missing(cells[column])) values.emplace_back(cells[column]);
  }
  return values;
}

/// A header does not name a column of text after one of its values.
Index recurring_words(Cells cells, const Body& body, const TableColumns& columns) {
  Index found = 0;
  for (Index i = 0; i < cells.size(); ++i) {
    if (columns.is_text[i] && std::ranges::count(values_in(i, body), cells[i]) > 0) ++found;
  }
  return found;
}

/// Only in such a column does a word stand out by not coming again.
bool some_column_repeats(const Body& body, const TableColumns& columns) {
  for (Index i = 0; i < columns.count; ++i) {
    const auto values = values_in(i, body);
    if (columns.is_text[i] && !values.empty() &&
        2 * std::set(values.begin(), values.end()).size() <= values.size())
      return true;
  }
  return false;
}

/// Like `species` above the classes: the only value in its column that does not come again.
bool has_odd_word_out(Cells cells, const Body& body) {
  for (Index i = 0; i < cells.size(); ++i) {
    if (!is_word(cells[i])) continue;
    std::map<std::string_view, Index> times;
    for (const std::string_view value : values_in(i, body)) ++times[value];
    if (times.size() > 1 && std::ranges::none_of(times, [](const auto& value) { return value.second == 1; }))
      return true;
  }
  return false;
}

// `150,4,setosa,versicolor,virginica`: patterns, features and the names of the classes.
bool is_scikit_learn_title(Cells cells, const TableColumns& columns) {
  return cells.size() >= 4 && parse_count(cells[0]) && parse_count(cells[1]) == columns.count - 1 &&
         !columns.is_text.back() && std::ranges::all_of(cells.subspan(2), is_word);
}

// `,0,1,2` or `0,1,2,y`: the names that pandas gives to unnamed columns.
bool is_pandas_header(Cells cells, const TableColumns& columns) {
  const bool indexed = cells.front().empty();
  const Cells names = cells.subspan(indexed ? 1 : 0);
  Index numbered = 0;
  while (numbered < names.size() && parse_count(names[numbered]) == numbered) ++numbered;
  if (!std::ranges::all_of(names.subspan(numbered), is_word)) return false;
  return indexed ? numbered >= 2 : numbered >= 3 && numbered < names.size() && !columns.is_text.back();
}

/// Years or wavelengths: three or more numbers in order, which are far from those below them, or are evenly
/// spaced whole numbers above fractions.
bool has_numbers_for_names(Cells cells, const Body& body) {
  std::vector<Index> columns;
  std::vector<float> names;
  for (Index i = 0; i < cells.size(); ++i) {
    if (const auto name = parse_number(cells[i])) {
      columns.push_back(i);
      names.push_back(*name);
    }
  }
  const auto ever = [&](auto test) { return std::ranges::adjacent_find(names, test) != names.end(); };
  if (names.size() < 3 || (ever(std::less_equal()) && ever(std::greater_equal()))) return false;

  Index far = 0;
  Index above_fractions = 0;
  for (Index i = 0; i < names.size(); ++i) {
    std::vector<float> values;
    for (const std::string_view cell : values_in(columns[i], body))
      values.push_back(parse_number(cell).value_or(names[i]));
    if (values.empty()) continue;
    // The fewer the rows, the less their range says of the next value.
    const auto [least, most] = std::ranges::minmax(values);
    const float reach = (most - least) * 30 / static_cast<float>(values.size());
    if (values.size() > 1 && (names[i] < least - reach || names[i] > most + reach)) ++far;
    const auto fractions = std::ranges::count_if(values, [](float x) { return x != std::trunc(x); });
    if (2 * fractions > std::ssize(values)) ++above_fractions;
  }
  const bool whole = std::ranges::all_of(columns, [&](Index i) { return parse_count(cells[i]).has_value(); });
  const bool even = !ever([&](float a, float b) { return b - a != names[1] - names[0]; });
  return far == names.size() || (whole && even && 2 * above_fractions > names.size());
}

/// A model knows its training table's names and values.
std::optional<RowKind> as_in_training(Cells cells, const Columns& trained) {
  const std::set<std::string_view> here(cells.begin(), cells.end());
  std::set<std::string> names;
  for (const std::string& cell : cells) names.insert(lower_case(cell));
  if (!trained.names.empty() && here.size() == cells.size() &&
      std::ranges::all_of(trained.with(Role::feature),
                          [&](Index i) { return names.contains(lower_case(trained.names[i])); }) &&
      (cells.size() >= 3 || std::ranges::any_of(cells, is_word))) {
    return RowKind::heading;
  }
  for (const std::vector<std::string>& values : trained.categories) {
    if (std::ranges::any_of(values, [&](const std::string& value) { return here.contains(value); }))
      return RowKind::data;
  }
  return std::nullopt;
}

}  // namespace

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

bool is_worded_heading(const SampleRow& row, SampleRows below, const TableColumns& columns) {
  const Cells cells = row.cells;
  if (columns.is_comment(cells.front(), cells.size()) || is_scikit_learn_title(cells, columns)) return true;
  if (cells.size() == 1 && !row.fits(columns.count)) return is_word(cells.front());
  Index misplaced_words = 0;
  for (Index i = 0; i < cells.size(); ++i) {
    if ((i >= columns.count || !columns.is_text[i]) && is_word(cells[i]) && !is_gap_among_numbers(cells[i]))
      ++misplaced_words;
  }
  if (misplaced_words <= count(cells, is_number) || is_number(cells.front())) return false;
  if (!row.fits(columns.count)) return true;
  const auto text_columns =
      static_cast<Index>(std::count(columns.is_text.begin(), columns.is_text.end(), true));
  const Index recurring = recurring_words(cells, body_under(row, below, columns.count), columns);
  return recurring == 0 || (2 * recurring < text_columns && recurring < misplaced_words);
}

RowKind judge_first_row(const SampleRow& row, SampleRows below, const TableColumns& columns,
                        const Columns& trained) {
  const Cells cells = row.cells;
  if (const auto known = as_in_training(cells, trained)) return *known;
  if (cells.size() != columns.count) return RowKind::data;
  if (!below.empty() && is_pandas_header(cells, columns)) return RowKind::heading;
  const Index words = count(cells, is_word);
  const Body body = body_under(row, below, columns.count);
  const Index recurring = recurring_words(cells, body, columns);
  if ((!below.empty() || words == cells.size()) && recurring == 0 &&
      std::ranges::any_of(cells, is_label_name))
    return RowKind::heading;

  const bool only_text = std::ranges::count(columns.is_text, false) == 0;
  if (!only_text && std::ranges::any_of(cells, is_number)) {
    if (recurring > 0) return RowKind::data;
    if (has_numbers_for_names(cells, body)) return words > 0 ? RowKind::heading : RowKind::doubtful;
    // A test set may hold a class just once. If that is no class, its label is refused.
    const bool odd = trained.empty() && std::ranges::count(below, row.cells, &SampleRow::cells) == 0 &&
                     std::ranges::none_of(cells, is_fraction) && has_odd_word_out(cells, body);
    return odd ? RowKind::doubtful : RowKind::data;
  }
  if (2 * recurring >= words + count(cells, is_number)) return RowKind::data;
  return recurring == 0 && some_column_repeats(body, columns) ? RowKind::heading : RowKind::doubtful;
}

}  // namespace dapsim
