// Stopping early, on Ctrl-C or a like signal, without losing the work or replacing a finished result.
#pragma once

#include <csignal>
#include <string>

namespace dapsim::cli {

/// From now on, Ctrl-C, a request to terminate and a hang-up are only noted. The same request again kills.
void catch_interrupts();
/// For a signal that came to another rank.
void note_interrupt(int signal = SIGTERM);
/// The signal that has been noted, or 0.
int interruption();

/// Where to write the output `path`: there, unless the run was interrupted and it would replace a file.
std::string unless_replacing(const std::string& path);

}  // namespace dapsim::cli
