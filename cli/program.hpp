// The whole command line, apart from main, so that tests can call it.
#pragma once

#include <iosfwd>
#include <string>
#include <vector>

#include <dapsim/cli/terminal/colour.hpp>

namespace dapsim::cli {

/// `words` leaves out the program's name. Returns the exit status: 0, 2 for bad input, or 1 for a failed run.
int run_program(const std::vector<std::string>& words, std::ostream& out, std::ostream& errors,
                const Colour& out_colour = {}, const Colour& error_colour = {});

}  // namespace dapsim::cli
