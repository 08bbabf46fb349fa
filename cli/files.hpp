// Keeps a command from finding out too late that it cannot write a file, or from replacing one that it reads.
#pragma once

#include <dapsim/cli/arguments.hpp>

namespace dapsim::cli {

/// Throws InputError if an output could not be written, or is also an input or another output.
void check_files(const Command& command, const Arguments& arguments);

// The guards of outputs, and what they ask of a file that is there already.

bool holds_anything(const std::filesystem::path& file);
void guard_page(const std::filesystem::path& output);
void guard_model(const std::filesystem::path& output);
void guard_curve(const std::filesystem::path& output);

namespace option {

inline constexpr Option report{
    "report", "OUT.html", "also write a page of plots, which works offline", {}, guard_page};

}  // namespace option

}  // namespace dapsim::cli
