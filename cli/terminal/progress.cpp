#include <dapsim/cli/terminal/progress.hpp>

#include <algorithm>

#include <fmt/format.h>
#include <sys/ioctl.h>
#include <unistd.h>

#include <dapsim/cli/terminal/colour.hpp>
#include <dapsim/study/text.hpp>

namespace dapsim::cli {
namespace {

std::size_t terminal_width() {
  winsize size{};
  return ioctl(STDERR_FILENO, TIOCGWINSZ, &size) == 0 && size.ws_col > 1 ? size.ws_col : 80;
}

// A terminal that has gone away must not end the run before it is saved.
void draw(const std::string& line) {
  static_cast<void>(std::fputs(("\r" + line + "\033[K").c_str(), stderr));
}

}  // namespace

ProgressBar::ProgressBar() : visible_(is_capable_terminal(STDERR_FILENO)) {}

ProgressBar::~ProgressBar() {
  if (drawn_ != began_) draw("");
}

void ProgressBar::set_status(std::string status) {
  const std::scoped_lock lock(mutex_);
  status_ = std::move(status);
}

void ProgressBar::show(double fraction_done) {
  constexpr int bar_width = 20;
  if (!visible_) return;
  const std::scoped_lock lock(mutex_);
  const Clock::time_point now = Clock::now();
  if (now - drawn_ < std::chrono::milliseconds(100)) return;
  drawn_ = now;
  const double done = std::clamp(fraction_done, 1e-9, 1.0);
  const double left = std::max(1.0, std::chrono::duration<double>(now - began_).count() * (1 - done) / done);
  const std::string line = fmt::format("[{:<{}}] {:3.0f}%  {} left  {}",
                                       std::string(static_cast<std::size_t>(done * bar_width), '#'),
                                       bar_width, 100 * done, duration(left), status_);
  draw(line.substr(0, terminal_width() - 1));
}

void ProgressBar::say(const std::string& line) {
  const std::scoped_lock lock(mutex_);
  if (drawn_ != began_) draw("");
  static_cast<void>(std::fputs((line + "\n").c_str(), stderr));
}

}  // namespace dapsim::cli
