#include <dapsim/cli/files.hpp>

#include <algorithm>

#include <fmt/format.h>

#include <dapsim/io/output_file.hpp>
#include <dapsim/simulator/error.hpp>

namespace dapsim::cli {
namespace {

/// Someone who takes --report for a switch, or puts the data after -o, must not lose that file.
void check_kind(const Option& option, const std::filesystem::path& output) {
  if (is_stream(output)) return;
  const std::string extension = lower_case(output.extension().native());
  if (option.value == "OUT.html" && extension != ".html" && extension != ".htm") {
    throw InputError(
        fmt::format("--{} takes a name that ends in .html, not '{}'", option.name(), output.native()));
  }
  if (option.value == "OUT.onnx" && extension != ".onnx" && !extension.empty() && exists(output)) {
    throw InputError(
        fmt::format("{}: a model would replace it; give a name that ends in .onnx", output.native()));
  }
}

}  // namespace

void check_files(const Command& command, const Arguments& arguments) {
  const std::vector<Option> options = with_common_options(command);
  std::vector<std::filesystem::path> taken = arguments.operands(0, SIZE_MAX);
  for (const Option& option : options) {
    if (option.reads_file()) std::ranges::copy(arguments.all(option.name()), std::back_inserter(taken));
  }
  for (const Option& option : options) {
    const auto output = arguments.text(option.name());
    if (!output || !option.writes_file()) continue;
    check_output(*output, taken);
    check_kind(option, *output);
    taken.emplace_back(*output);
  }
}

}  // namespace dapsim::cli
