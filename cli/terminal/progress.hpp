// A progress bar on standard error, if that is a terminal.
#pragma once

#include <chrono>
#include <mutex>
#include <string>

namespace dapsim::cli {

/// Any thread may call it. It clears its line when it is destroyed.
class ProgressBar {
 public:
  ProgressBar();
  ~ProgressBar();
  ProgressBar(const ProgressBar&) = delete;
  ProgressBar& operator=(const ProgressBar&) = delete;

  void set_status(std::string status);
  /// Draws at most ten times a second.
  void show(double fraction_done);
  /// A line that stays, whether or not the bar is visible.
  void say(const std::string& line);

 private:
  using Clock = std::chrono::steady_clock;
  bool visible_;
  std::mutex mutex_;
  Clock::time_point began_ = Clock::now();
  Clock::time_point drawn_ = began_;
  std::string status_;
};

}  // namespace dapsim::cli
