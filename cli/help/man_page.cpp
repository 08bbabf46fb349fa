// Fills in dapsim.1.in.
#include <fmt/format.h>

#include <dapsim/cli/help/help.hpp>

namespace dapsim::cli {
namespace {

constexpr std::string_view page =
#include <embedded/dapsim.1>
    ;

/// roff would make a hyphen or a curly quote of what must be typed as it stands.
std::string roff(std::string_view text) {
  std::string escaped;
  for (const char letter : text) {
    if (letter == '\'') {
      escaped += "\\(aq";
    } else {
      if (letter == '-' || letter == '\\') escaped += '\\';
      escaped += letter;
    }
  }
  return escaped;
}

std::string entries(std::span<const Option> options) {
  std::string text;
  for (const Option& option : options) {
    text += fmt::format(".TP\n\\fB{}\\fR \\fI{}\\fR\n\\&{}\n", roff(spellings(option)), roff(option.value),
                        roff(option.help));
  }
  return text;
}

std::string section(const Command& command) {
  return fmt::format(
      ".SS {0}\n\\fBdapsim {0}\\fR {1}\n.PP\n{2}.\nFor example:\n.IP\n.EX\ndapsim {0} {3}\n.EE\n{4}",
      command.name, roff(command.usage), roff(command.summary), roff(command.example),
      entries(command.options));
}

}  // namespace

std::string man_page(std::span<const Command> commands) {
  std::string sections;
  for (const Command& command : commands) sections += section(command);
  return fmt::format(fmt::runtime(page), fmt::arg("version", DAPSIM_VERSION), fmt::arg("commands", sections),
                     fmt::arg("program_options", entries(program_options)),
                     fmt::arg("common_options", entries(common_options)));
}

}  // namespace dapsim::cli
