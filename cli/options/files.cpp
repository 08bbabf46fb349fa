#include <dapsim/cli/options/files.hpp>

#include <algorithm>

#include <dapsim/io/file/output_file.hpp>
#include <dapsim/io/result_file.hpp>

namespace dapsim::cli {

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
    // The library guards the results that it writes itself.
    if (option.takes == Takes::page) guard_result(*output, ResultKind::page);
    taken.emplace_back(*output);
  }
}

}  // namespace dapsim::cli
