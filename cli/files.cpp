#include <dapsim/cli/files.hpp>

#include <algorithm>

#include <dapsim/cli/train/summary.hpp>
#include <dapsim/io/file/input_file.hpp>
#include <dapsim/io/file/output_file.hpp>
#include <dapsim/io/model_file.hpp>
#include <dapsim/simulator/base/error.hpp>

namespace dapsim::cli {
namespace {

namespace fs = std::filesystem;

std::string extension_of(const fs::path& file) { return lower_case(file.extension().native()); }

}  // namespace

bool holds_anything(const fs::path& file) { return is_regular_file(file) && !is_empty(file); }

void guard_page(const fs::path& output) {
  if (extension_of(output) != ".html" && extension_of(output) != ".htm")
    Place{.file = output.native()}.fail("a web page would be written there; give a name that ends in .html");
}

void guard_model(const fs::path& output) {
  if (extension_of(output) == ".onnx" || !holds_anything(output)) return;
  try {
    read_model(output);
  } catch (const InputError&) {
    Place{.file = output.native()}.fail("a model would replace it; give a name that ends in .onnx");
  }
}

void guard_curve(const fs::path& output) {
  if (holds_anything(output) && InputFile(output).peek(curve_header.size()) != curve_header)
    Place{.file = output.native()}.fail("a learning curve would replace it; put a new name after --curve");
}

void check_files(const Command& command, const Arguments& arguments) {
  const std::vector<Option> options = with_common_options(command);
  std::vector<fs::path> taken = arguments.operands(0, SIZE_MAX);
  for (const Option& option : options) {
    if (option.reads_file()) std::ranges::copy(arguments.all(option.name()), std::back_inserter(taken));
  }
  for (const Option& option : options) {
    const auto output = arguments.text(option.name());
    if (!output || !option.writes_file()) continue;
    check_output(*output, taken);
    if (option.guard != nullptr && !is_stream(*output)) option.guard(*output);
    taken.emplace_back(*output);
  }
}

}  // namespace dapsim::cli
