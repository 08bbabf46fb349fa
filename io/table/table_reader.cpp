#include <dapsim/io/table/table_reader.hpp>

#include <algorithm>

#include <fmt/format.h>

namespace dapsim {
namespace {

std::vector<SampleRow> read_sample(RowReader& rows) {
  constexpr Index most_rows = 200;
  // Wide rows soon show what they are. Three are a header and two rows to compare.
  constexpr Index fewest_rows = 3;
  constexpr Index enough_bytes = Index{1} << 20;

  std::vector<SampleRow> sample;
  Index bytes = 0;
  while (sample.size() < most_rows && (sample.size() < fewest_rows || bytes < enough_bytes) && rows.next()) {
    sample.push_back({.place = rows.place(), .cells = {rows.fields().begin(), rows.fields().end()}});
    for (const std::string_view field : rows.fields()) bytes += sizeof(std::string) + field.size();
  }
  if (sample.empty()) rows.place().fail("the file is empty");
  return sample;
}

}  // namespace

TableReader::TableReader(InputFile& file)
    : rows_(file),
      numbers_(rows_.separator()),
      sample_(read_sample(rows_)),
      layout_(find_layout(sample_, rows_.separator())),
      next_sample_(layout_.first_row) {}

bool TableReader::next() {
  while (next_row()) {
    if (columns().is_comment(fields_.front(), fields_.size())) continue;
    check_width();
    fields_ = fields_.subspan(layout_.margin);
    return true;
  }
  numbers_.finish();
  return false;
}

bool TableReader::next_row() {
  if (next_sample_ < sample_.size()) {
    const SampleRow& row = sample_[next_sample_++];
    sample_fields_.assign(row.cells.begin(), row.cells.end());
    fields_ = sample_fields_;
    place_ = row.place;
    return true;
  }
  if (!rows_.next()) return false;
  fields_ = rows_.fields();
  place_ = rows_.place();
  return true;
}

void TableReader::check_width() const {
  const auto gaps =
      static_cast<Index>(std::ranges::find_if_not(fields_, &std::string_view::empty) - fields_.begin());
  const Index width = fields_.size() - std::min(gaps, layout_.margin);
  if (gaps < layout_.margin) {
    place_.fail(fmt::format("{} stands in a column that is empty above", excerpt(fields_[gaps])));
  }
  if (width == columns().count) return;
  const bool first = place_.line == sample_[layout_.first_row].place.line;
  place_.fail(fmt::format("{}, but the rows {} have {}{}", counted(width, "value"), first ? "below" : "above",
                          columns().count, width == 1 ? "; it reads " + excerpt(fields_.back()) : ""));
}

void TableReader::read_all(std::span<const Index> chosen, std::span<float> values) {
  float* next = values.data();
  for (const Index column : chosen) {
    if (read(column, *next++)) continue;
    place_.fail(fmt::format("{} {}", columns().describe(column), why_not_a_number(text(column))));
  }
}

}  // namespace dapsim
