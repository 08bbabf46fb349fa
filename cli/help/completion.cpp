// Ends completion.bash with the function that knows the words.
#include <fmt/ranges.h>

#include <dapsim/cli/help/help.hpp>
#include <dapsim/simulator/machine_file.hpp>

namespace dapsim::cli {
namespace {

constexpr std::string_view script =
#include <embedded/completion.bash>
    ;

using Words = std::vector<std::string>;

std::string offer(std::string_view place, const Words& words) {
  return fmt::format("    '{}') offered='{}' ;;\n", place, fmt::join(words, " "));
}

Words names_of(std::span<const Option> options) {
  Words names;
  for (const Option& option : options) names.push_back(fmt::format("--{}", option.name()));
  return names;
}

Words values_of(const Option& option) {
  Words values(option.choices.begin(), option.choices.end());
  if (option.name() == "machine") {
    for (const std::string_view name : built_in_machines()) values.emplace_back(name);
  }
  if (option.reads_file() || option.writes_file()) values.emplace_back("FILE");
  return values;
}

std::string offers(const Command& command) {
  const std::vector<Option> options = with_common_options(command);
  // An operand is a file, or for `machine` whatever the option of that name takes.
  std::string text = offer(fmt::format("{} operands", command.name),
                           values_of({command.name, "FILE", "", {}, Takes::input})) +
                     offer(fmt::format("{} options", command.name), names_of(options));
  for (const Option& option : options) {
    if (option.takes == Takes::nothing) continue;
    text += offer(fmt::format("{} --{}", command.name, option.name()), values_of(option));
    if (!option.letter().empty())
      text += offer(fmt::format("{} -{}", command.name, option.letter()), values_of(option));
  }
  return text;
}

}  // namespace

std::string bash_completion(std::span<const Command> commands) {
  Words first_words = names_of(program_options);
  std::string cases;
  for (const Command& command : commands) {
    first_words.emplace_back(command.name);
    cases += offers(command);
  }
  return fmt::format("{}_dapsim_offer() {{\n  case $1 in\n{}{}    *) return 1 ;;\n  esac\n}}\n", script,
                     offer("commands", first_words), cases);
}

}  // namespace dapsim::cli
