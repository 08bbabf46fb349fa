// Telling a table's titles and header from its data, by looking at its first rows.
#pragma once

#include <string>
#include <vector>

#include <dapsim/io/place.hpp>

namespace dapsim {

struct TableColumns {
  Index count = 0;
  std::vector<std::string> names{};  ///< one a column, or none
  std::vector<bool> is_text{};       ///< one a column, or none if all hold numbers
  bool has_row_names = false;        ///< the first column is an unnamed index, as pandas and R write one

  bool holds_text(Index column) const { return !is_text.empty() && is_text[column]; }
  /// `column 3`, or `column 3 ('petal')`.
  std::string describe(Index column) const;
  /// Whether a row is a remark, as NumPy writes them (`# ...`), and could not be data with the label `#`.
  bool is_comment(std::string_view first_cell, Index width) const;
};

struct SampleRow {
  Place place;
  std::vector<std::string> cells;
};

struct TableLayout {
  Index margin = 0;     ///< empty columns to the left of the table
  Index first_row = 0;  ///< in the sample; the rows above are titles and the header
  TableColumns columns;
};

/// A row that might be damaged data counts as data, so that reading it gives an error and it is never lost.
/// `sample` must not be empty.
TableLayout find_layout(std::vector<SampleRow> sample, char separator);

/// Whether a column of this name is usually the label.
bool is_label_name(std::string_view name);

}  // namespace dapsim
