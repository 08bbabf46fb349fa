// Delimited text as rows of fields with their line numbers. It knows nothing of what the fields mean.
#pragma once

#include <string>

#include <dapsim/io/file/input_file.hpp>
#include <dapsim/io/table/fields.hpp>

namespace dapsim {

///     InputFile file(path);
///     for (RowReader rows(file); rows.next();) {
///       if (rows.fields().size() < 4) rows.place().fail("too few values");
///     }
class RowReader {
 public:
  /// Works out the separator from the first lines.
  explicit RowReader(InputFile& file);
  RowReader(InputFile& file, char separator, Dialect dialect = Dialect::csv);

  /// Moves to the next row that holds anything. Returns false at the end of the file.
  bool next();

  /// They last until the next row is read.
  Fields fields() const { return splitter_.fields(); }
  Index empty_at_end() const { return splitter_.empty_at_end(); }
  /// A line of only separators that was skipped just before this row, or 0.
  Index hollow_line() const { return hollow_line_; }
  /// The line on which the row starts.
  const Place& place() const { return place_; }
  char separator() const { return splitter_.separator(); }

 private:
  void finish_quoted_row(std::string_view first_line);

  InputFile* file_;
  FieldSplitter splitter_;
  Place place_;
  Index hollow_line_ = 0;
  std::string joined_;
};

}  // namespace dapsim
