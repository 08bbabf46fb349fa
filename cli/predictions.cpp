#include <dapsim/cli/predictions.hpp>

#include <algorithm>
#include <cmath>
#include <ostream>

#include <fmt/ranges.h>

#include <dapsim/cli/files.hpp>
#include <dapsim/io/array/npy.hpp>
#include <dapsim/io/file/output_file.hpp>
#include <dapsim/io/matrix_file.hpp>
#include <dapsim/io/text/number.hpp>
#include <dapsim/io/text/text.hpp>
#include <dapsim/mlp/score.hpp>

namespace dapsim::cli {
namespace {

constexpr Index sample_bytes = 1U << 16U;
constexpr Index npy_header_bytes = 128;

/// The class, if there are classes, and then each output.
std::vector<std::string> header_of(View outputs, const std::vector<std::string>& classes) {
  std::vector<std::string> header;
  if (!classes.empty()) header.emplace_back("prediction");
  for (Index row = 0; row < outputs.rows; ++row) {
    header.push_back(classes.empty() ? fmt::format("output {}", row + 1)
                                     : classes[classes.size() - outputs.rows + row]);
  }
  return header;
}

bool is_table_of_data(InputFile& file) {
  const std::string_view sample = file.peek(sample_bytes);
  const std::string_view first_name = sample.substr(0, sample.find_first_of(",\t\r\n"));
  return first_name != "prediction" && first_name != "output 1" && std::ranges::any_of(sample, is_digit);
}

/// An array has no header, so any matrix of floats passes for some model's outputs, unless it is as wide as
/// this one's patterns, with or without a label.
bool is_array_of_data(InputFile& file, const Network& network) {
  if (file.peek(npy_header_bytes).find("'<f4'") == std::string_view::npos) return true;
  const auto shape = read_npy(file).shape;
  if (shape.size() != 2) return true;
  return shape[1] != network.outputs() && (shape[1] == network.inputs() || shape[1] == network.inputs() + 1);
}

}  // namespace

void guard_predictions(const std::filesystem::path& path, const Network& network) {
  if (is_stream(path) || !holds_anything(path)) return;
  InputFile file(path);
  if (is_npy(file) ? is_array_of_data(file, network) : is_table_of_data(file))
    file.whole().fail("it looks like data, not earlier predictions; put a new name after -o, or delete it");
}

void write_predictions(const std::filesystem::path& path, View outputs,
                       const std::vector<std::string>& classes, std::span<const Index> skipped_rows) {
  const std::string extension = lower_case(path.extension().native());
  const Index rows = outputs.cols + skipped_rows.size();
  if (extension == ".npy") {
    Matrix all = Matrix::unfilled(rows, outputs.rows);
    for (Index row = 0, pattern = 0; row < rows; ++row) {
      const bool skipped = std::ranges::binary_search(skipped_rows, row);
      for (Index i = 0; i < outputs.rows; ++i) all(row, i) = skipped ? NAN : outputs(i, pattern);
      if (!skipped) ++pattern;
    }
    return write_matrix(path, all);
  }
  const std::string_view separator = extension == ".tsv" ? "\t" : ",";
  write_file(path, [&](std::ostream& file) {
    std::vector<std::string> header = header_of(outputs, classes);
    std::ranges::transform(header, header.begin(), csv_field);
    file << fmt::format("{}\n", fmt::join(header, separator));
    for (Index row = 0, pattern = 0; row < rows; ++row) {
      if (std::ranges::binary_search(skipped_rows, row)) {
        file << fmt::format("{}\n", fmt::join(std::vector<std::string_view>(header.size(), "NA"), separator));
        continue;
      }
      if (!classes.empty()) file << csv_field(classes[class_of(outputs, pattern)]) << separator;
      file << fmt::format("{}\n", fmt::join(std::span(&outputs(0, pattern), outputs.rows), separator));
      ++pattern;
    }
  });
}

}  // namespace dapsim::cli
