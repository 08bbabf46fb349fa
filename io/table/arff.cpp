#include <dapsim/io/table/arff.hpp>

#include <algorithm>

#include <fmt/format.h>

#include <dapsim/io/table/fields.hpp>
#include <dapsim/io/text/number.hpp>

namespace dapsim {
namespace {

bool is_arff(InputFile& file) {
  constexpr Index longest_preface = 10'000;
  const std::vector<std::string_view> lines = file.peek_lines(longest_preface);
  const auto first =
      std::ranges::find_if(lines, [](std::string_view line) { return !line.starts_with('%'); });
  return first != lines.end() && lower_case(*first).starts_with("@relation");
}

// `@attribute 'petal width' numeric` or `@attribute kind {oak, elm}`.
void add_attribute(std::string_view line, const Place& place, TableColumns& columns) {
  const Index brace = line.find('{');
  FieldSplitter words(blanks, Dialect::arff);
  FieldSplitter values(',', Dialect::arff);
  const Index count = words.split(line.substr(0, brace)) ? words.fields().size() : 0;
  const bool listed = count == 2 && brace != std::string_view::npos &&
                      values.split(line.substr(brace + 1, line.rfind('}') - brace - 1));
  if (!listed && count < 3)
    place.fail(fmt::format("{} is not an ARFF attribute with a name and a type", excerpt(line)));
  const std::string type = listed ? "" : lower_case(words.fields()[2]);
  if (type == "relational")
    place.fail("ARFF's relational attributes are not read; flatten them into columns");
  if (++columns.count > max_columns)
    place.fail(fmt::format("more than the limit of {} columns", max_columns));
  columns.names.emplace_back(words.fields()[1]);
  columns.is_text.push_back(listed ? !std::ranges::all_of(values.fields(), is_number)
                                   : !type.starts_with("numeric") && !type.starts_with("real") &&
                                         !type.starts_with("integer"));
}

}  // namespace

std::optional<TableColumns> read_if_arff(InputFile& file) {
  if (!is_arff(file)) return std::nullopt;
  TableColumns columns{.declared = true};
  while (const auto whole_line = file.read_line()) {
    const std::string_view line = trimmed(*whole_line);
    const std::string lower = lower_case(line);
    if (lower.starts_with("@data") && columns.count > 0) return columns;
    if (lower.starts_with("@attribute")) {
      add_attribute(line, file.place(), columns);
    } else if (!line.empty() && !line.starts_with('%') && !lower.starts_with("@relation")) {
      file.place().fail(fmt::format("{} stands where ARFF has an @attribute line", excerpt(line)));
    }
  }
  file.place().fail("the ARFF file ends before its @data line");
}

}  // namespace dapsim
