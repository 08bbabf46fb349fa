#include <dapsim/io/matrix_file.hpp>

#include <iterator>
#include <numeric>
#include <ostream>

#include <fmt/format.h>

#include <dapsim/io/array/array_file.hpp>
#include <dapsim/io/array/npy.hpp>
#include <dapsim/io/array/value_buffer.hpp>
#include <dapsim/io/file/extension.hpp>
#include <dapsim/io/file/file_kind.hpp>
#include <dapsim/io/file/output_file.hpp>
#include <dapsim/io/table/table_reader.hpp>

namespace dapsim {
namespace {

Matrix read_table(InputFile& file) {
  TableReader table(file);
  const Index first = table.columns().has_row_names ? 1 : 0;
  std::vector<Index> columns(table.columns().count - first);
  std::iota(columns.begin(), columns.end(), first);
  ValueBuffer values;
  while (table.next()) table.read_all(columns, values.extend(columns.size(), table.place()));
  return std::move(values).into_matrix(columns.size());
}

void write_table(std::ostream& out, View matrix, char separator) {
  fmt::memory_buffer line;
  for (Index row = 0; row < matrix.rows; ++row) {
    line.clear();
    for (Index col = 0; col < matrix.cols; ++col) {
      fmt::format_to(std::back_inserter(line), "{}", matrix(row, col));
      line.push_back(col + 1 < matrix.cols ? separator : '\n');
    }
    out << std::string_view(line.data(), line.size());
  }
}

using Writer = void (*)(std::ostream&, View);

Writer writer_for(const std::filesystem::path& path) {
  const std::string extension = extension_of(path);
  if (extension == ".npy") return write_npy;
  if (extension == ".tsv") return [](std::ostream& out, View matrix) { write_table(out, matrix, '\t'); };
  if (extension == ".csv" || (extension.empty() && is_stream(path))) {
    return [](std::ostream& out, View matrix) { write_table(out, matrix, ','); };
  }
  Place{.file = path.native()}.fail(
      "cannot tell which format to write; end the name with .csv, .tsv or .npy");
}

}  // namespace

Matrix read_matrix(const std::filesystem::path& path) {
  InputFile file = open_as(Content::matrix, path);
  std::optional<Array> array = read_if_array(file);
  if (!array) return read_table(file);
  if (array->shape.size() > 2)
    file.whole().fail(fmt::format("its array has {} dimensions, but a matrix has 2", array->shape.size()));
  return std::move(array->values);
}

void write_matrix(const std::filesystem::path& path, View matrix) {
  const Writer writer = writer_for(path);
  write_file(path, [&](std::ostream& out) { writer(out, matrix); });
}

void check_matrix_output(const std::filesystem::path& path) { writer_for(path); }

}  // namespace dapsim
