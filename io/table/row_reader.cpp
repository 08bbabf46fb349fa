#include <dapsim/io/table/row_reader.hpp>

#include <fmt/format.h>

#include <dapsim/io/file/limits.hpp>

namespace dapsim {
namespace {

constexpr Index sample_lines = 200;

// A spreadsheet's cell may hold line breaks, but past this many the quote was surely a stray one.
constexpr Index max_lines_in_a_row = 50;

}  // namespace

RowReader::RowReader(InputFile& file) : RowReader(file, choose_separator(file.peek_lines(sample_lines))) {}

RowReader::RowReader(InputFile& file, char separator, Dialect dialect)
    : file_(&file), splitter_(separator, dialect), place_(file.place()) {}

bool RowReader::next() {
  hollow_line_ = 0;
  while (const auto line = file_->read_line()) {
    place_ = file_->place();
    if (!splitter_.split(*line)) finish_quoted_row(*line);
    if (fields().size() > max_columns) {
      place_.fail(fmt::format("the row has more than the limit of {} values", max_columns));
    }
    if (!fields().empty()) return true;
    if (empty_at_end() > 1) hollow_line_ = place_.line;
  }
  return false;
}

void RowReader::finish_quoted_row(std::string_view first_line) {
  joined_ = first_line;
  for (Index lines = 1; lines < max_lines_in_a_row && joined_.size() <= max_line_bytes; ++lines) {
    const auto line = file_->read_line();
    if (!line) break;
    joined_.append("\n").append(*line);
    if (splitter_.split(joined_)) return;
  }
  place_.fail("a double quote opens here and is not closed");
}

}  // namespace dapsim
