// Keeps a command from finding out too late that it cannot write a file, or from replacing one that it reads.
#pragma once

#include <dapsim/cli/arguments.hpp>

namespace dapsim::cli {

/// Throws InputError if an output could not be written, or is also an input or another output.
void check_files(const Command& command, const Arguments& arguments);

}  // namespace dapsim::cli
