// Emphasis, for a terminal whose user has not turned it off.
#pragma once

#include <string>
#include <string_view>

namespace dapsim::cli {

/// Whether this file descriptor is a terminal that obeys escape sequences.
bool is_capable_terminal(int descriptor);

/// Leaves text plain unless it was made for a terminal.
class Colour {
 public:
  Colour() = default;
  /// Plain if NO_COLOR is set and not empty, as no-color.org asks.
  explicit Colour(int descriptor);

  std::string bold(std::string_view text) const;
  std::string alarm(std::string_view text) const;

 private:
  bool on_ = false;
};

}  // namespace dapsim::cli
