// The commands' tables of options, in each form that a user can ask for.
#pragma once

#include <dapsim/cli/command.hpp>
#include <dapsim/cli/terminal/colour.hpp>

namespace dapsim::cli {

/// What `dapsim --help` prints.
std::string overview(std::span<const Command> commands, const Colour& colour = {});
/// What `dapsim COMMAND --help` prints.
std::string help(const Command& command, const Colour& colour);
/// In roff.
std::string man_page(std::span<const Command> commands);
std::string bash_completion(std::span<const Command> commands);

/// Such as "-o, --output".
std::string spellings(const Option& option);

}  // namespace dapsim::cli
