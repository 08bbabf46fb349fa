// The host's floating-point mode while it stands in for the machine.
#pragma once

#include <optional>

#include <dapsim/simulator/formats/format.hpp>

namespace dapsim::host {

/// Flushes tiny results to zero and rounds as `format` needs, until it is destroyed. real24 needs rounding
/// toward zero: a result truncated to 24 bits rounds to 16 exactly as the exact result would.
/// Even reading the mode stalls the processor, so a mode within the same mode does nothing at all.
class FloatMode {
 public:
  /// With no format, it is the mode of whoever called the library.
  explicit FloatMode(std::optional<Format> format) : outer_(in_force) {
    if (format != outer_) change_to(format);
  }
  ~FloatMode() {
    if (in_force != outer_) change_to(outer_);
  }
  FloatMode(const FloatMode&) = delete;
  FloatMode& operator=(const FloatMode&) = delete;

 private:
  static void change_to(std::optional<Format> format);

  static constinit thread_local inline std::optional<Format> in_force;
  std::optional<Format> outer_;
};

}  // namespace dapsim::host
