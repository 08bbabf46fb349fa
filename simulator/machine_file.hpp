// Machine files: the built-in ones and the user's own. docs/machines.md has the format.
#pragma once

#include <string>
#include <string_view>
#include <vector>

#include <dapsim/simulator/machine.hpp>

namespace dapsim {

inline constexpr const char* default_machine = "dap510c";

std::vector<std::string_view> built_in_machines();

/// The text of a built-in machine, or else of the file of that name.
std::string machine_text(const std::string& name_or_path);

/// Errors begin with `file` and the line.
Machine parse_machine(std::string_view text, std::string_view file);

Machine load_machine(const std::string& name_or_path = default_machine);

}  // namespace dapsim
