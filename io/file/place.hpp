// Where in a file something was found, for the message that refuses it.
#pragma once

#include <string>
#include <string_view>

#include <dapsim/simulator/view.hpp>

namespace dapsim {

struct Place {
  std::string_view file;
  Index line = 0;  ///< from 1; 0 for the file as a whole
  Index row = 0;   ///< from 1, in a binary file, which has no lines

  /// `digits.csv:17`
  std::string text() const;
  /// Throws InputError: `digits.csv:17: message`.
  [[noreturn]] void fail(std::string_view message) const;
};

}  // namespace dapsim
