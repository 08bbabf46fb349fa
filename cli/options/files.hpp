// Keeps a command from finding out too late that it cannot write a file, or from replacing one that it reads.
#pragma once

#include <dapsim/cli/options/arguments.hpp>

namespace dapsim::cli {

/// Throws InputError if an output could not be written, or is also an input or another output.
void check_files(const Command& command, const Arguments& arguments);

namespace option {

inline constexpr Option report{
    "report", "OUT.html", "also write a page of plots, which works offline", {}, Takes::page};

}  // namespace option

}  // namespace dapsim::cli
