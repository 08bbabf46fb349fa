// Help for the terminal.
#include <fmt/format.h>

#include <dapsim/cli/help/help.hpp>
#include <dapsim/study/text.hpp>

namespace dapsim::cli {
namespace {

/// A term, and its meaning from column `indent` on.
std::string entry(const Colour& colour, std::string_view term, std::string_view value,
                  std::string_view meaning, std::size_t indent) {
  return fmt::format("  {} {:{}}{}", colour.bold(term), value, indent - term.size() - 3,
                     paragraph(meaning, indent));
}

}  // namespace

std::string spellings(const Option& option) {
  return option.letter().empty() ? fmt::format("--{}", option.name())
                                 : fmt::format("-{}, --{}", option.letter(), option.name());
}

std::string overview(std::span<const Command> commands, const Colour& colour) {
  constexpr std::size_t indent = 21;
  std::string text = fmt::format(
      "dapsim: a cycle-counting emulator of the AMT DAP and other SIMD grids\n\n{} dapsim COMMAND "
      "[OPTIONS]\n\n",
      colour.bold("Usage:"));
  for (const Command& command : commands) text += entry(colour, command.name, "", command.summary, indent);
  text += '\n';
  for (const Option& option : program_options)
    text += entry(colour, spellings(option), "", option.help, indent);
  return text + "\n'dapsim COMMAND --help' gives a command's options and an example.\n";
}

std::string help(const Command& command, const Colour& colour) {
  constexpr std::size_t indent = 29;
  std::string text =
      fmt::format("{0}.\n\n{4}   dapsim {1} {2}\n{5} dapsim {1} {3}\n\nOptions, with defaults in brackets:\n",
                  command.summary, command.name, command.usage, command.example, colour.bold("Usage:"),
                  colour.bold("Example:"));
  for (const Option& option : with_common_options(command))
    text += entry(colour, spellings(option), option.value, option.help, indent);
  return text;
}

}  // namespace dapsim::cli
