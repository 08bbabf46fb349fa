// A result in one self-contained web page, whose scripts draw the plots and tables from its JSON.
#pragma once

#include <filesystem>

#include <dapsim/study/run.hpp>

namespace dapsim {

/// Throws InputError if this build cannot make reports. Call it before the work.
void require_vega();

/// `words` are the command line that gives the result, from "cost", "reproduce", "sweep" or "train" on.
/// `result` is the JSON of a request that was `for_report`, or of training with its "curves". The page ends
/// with `text`, so that it never says less than the terminal.
std::string report_page(const std::vector<std::string>& words, const Json& result, std::string_view text);
void write_report(const std::filesystem::path& path, const std::vector<std::string>& words,
                  const Json& result, std::string_view text);

}  // namespace dapsim
