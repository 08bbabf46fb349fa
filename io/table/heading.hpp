// Whether a row at the top of a table is a title or a header. docs/reference/data.md has the rules.
#pragma once

#include <cstdint>

#include <dapsim/io/table/table_layout.hpp>

namespace dapsim {

enum class RowKind : std::uint8_t { data, heading, doubtful };

/// Text that could be a name. A gap, `5%` and a row typed with the wrong separator (`1;2;cat`) are not.
bool is_word(std::string_view cell);

/// A title, a header or a row of units, told by its words. A row that might be damaged data is not one, so
/// that reading it gives an error and it is never lost.
bool is_worded_heading(const SampleRow& row, SampleRows below, const TableColumns& columns);

/// For a row with no header above it, and no word where the table has numbers.
RowKind judge_first_row(const SampleRow& row, SampleRows below, const TableColumns& columns,
                        const Columns& trained);

}  // namespace dapsim
