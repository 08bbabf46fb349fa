// --report: a command's JSON in one self-contained page, whose scripts draw the plots and tables.
#pragma once

#include <dapsim/cli/options/files.hpp>

namespace dapsim::cli {

/// Throws InputError if this build cannot make reports. Call it before the work.
void require_vega();

/// `words` are the command line, from the command's name on, and `result` is the command's JSON.
/// The page ends with the command's `text`, so that it never says less than the terminal.
void write_report(const std::filesystem::path& path, const std::vector<std::string>& words,
                  const Json& result, std::string_view text);

}  // namespace dapsim::cli
