// The ways in which dapsim fails. Each message names the cause and, where it can, the remedy.
#pragma once

#include <stdexcept>

namespace dapsim {

/// A bad argument or file. The program exits with status 2.
struct InputError : std::runtime_error {
  using std::runtime_error::runtime_error;
};

/// A run that began with good input and failed. The program exits with status 1.
struct RunError : std::runtime_error {
  using std::runtime_error::runtime_error;
};

/// A result left the range of the number format.
struct OverflowError : RunError {
  OverflowError() : RunError("arithmetic overflow: a result is beyond 3.4e38, or a divisor was zero") {}
};

}  // namespace dapsim
