// Runs the built program as a process of its own.
#pragma once

#include <cstdlib>

#include <fmt/ranges.h>
#include <sys/wait.h>

#include "run.hpp"

namespace dapsim::test {

class WithShell : public testing::Test {
 protected:
  /// Runs a shell command in the folder, with $DAPSIM naming the program, and returns its exit status.
  int shell(const std::string& command) const {
    // NOLINTNEXTLINE(*-command-processor, *-env33-c, *-mt-unsafe)
    const int status = std::system(
        fmt::format("cd '{}' && DAPSIM='{}' && {}", (folder / "").native(), DAPSIM_PROGRAM, command).c_str());
    return WIFEXITED(status) ? WEXITSTATUS(status) : -1;
  }

  TempFolder folder;
};

}  // namespace dapsim::test
