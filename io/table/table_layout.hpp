// A table's width, its header and the kinds of its columns, from its first rows.
#pragma once

#include <span>
#include <string>
#include <vector>

#include <dapsim/io/dataset/data_options.hpp>
#include <dapsim/io/file/place.hpp>

namespace dapsim {

struct TableColumns {
  Index count = 0;
  std::vector<std::string> names{};  ///< one a column, or none
  std::vector<bool> is_text{};       ///< one a column, or none if all hold numbers
  bool has_row_names = false;        ///< the first column is an unnamed index, as pandas and R write one
  bool ends_in_flag = false;         ///< the last column, unlike the one before, holds just 0 and 1
  bool declared = false;             ///< the file states their kinds, and puts its label last, as ARFF does

  bool holds_text(Index column) const { return !is_text.empty() && is_text[column]; }
  /// Empty if it has none.
  std::string_view name(Index column) const { return names.empty() ? std::string_view() : names[column]; }
  /// `column 3`, or `column 3 ('petal')`.
  std::string describe(Index column) const;
  /// Whether a row is a remark, as NumPy writes them (`# ...`), and could not be data with the label `#`.
  bool is_comment(std::string_view first_cell, Index width) const;
};

struct SampleRow {
  Place place;
  std::vector<std::string> cells;  ///< without the empty ones at its end
  Index empty_at_end = 0;
  Index hollow_line = 0;  ///< a line of only separators just above it, or 0

  /// Separators at the end of a row may stand for missing values, or for nothing.
  bool fits(Index width) const { return cells.size() <= width && width <= cells.size() + empty_at_end; }
};

using SampleRows = std::span<const SampleRow>;

struct TableLayout {
  Index margin = 0;     ///< empty columns to the left of the table
  Index first_row = 0;  ///< in the sample; the rows above are titles and the header
  TableColumns columns;
};

/// `sample` must not be empty. `options` are null for a matrix, which has none and holds only numbers.
TableLayout find_layout(std::vector<SampleRow> sample, char separator, const DataOptions* options);

/// Whether a column of this name is usually the label.
bool is_label_name(std::string_view name);
bool is_fraction(std::string_view cell);
bool starts_comment(std::string_view cell);

}  // namespace dapsim
