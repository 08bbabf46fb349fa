#include <dapsim/cli/terminal/interrupt.hpp>

#include <atomic>

#include <dapsim/io/file/output_file.hpp>

namespace dapsim::cli {
namespace {

std::atomic<int> first_signal = 0;

}  // namespace

void catch_interrupts() {
  struct sigaction action{};
  action.sa_handler = note_interrupt;
  action.sa_flags = static_cast<int>(SA_RESETHAND | SA_RESTART);
  for (const int signal : {SIGINT, SIGTERM}) sigaction(signal, &action, nullptr);

  // A closed terminal can send two hang-ups, one through the shell. Under nohup they must stay ignored.
  struct sigaction before{};
  action.sa_flags = SA_RESTART;
  sigaction(SIGHUP, nullptr, &before);
  if (before.sa_handler != SIG_IGN) sigaction(SIGHUP, &action, nullptr);
}

void note_interrupt(int signal) {
  int none = 0;
  first_signal.compare_exchange_strong(none, signal);
}

int interruption() { return first_signal; }

std::string unless_replacing(const std::string& path) {
  return interruption() == 0 ? path : claim_or_beside(path, "interrupted").native();
}

}  // namespace dapsim::cli
