// A matrix that a program needs for a while.
#pragma once

#include <dapsim/kernels/emulator.hpp>

namespace dapsim {

/// It holds the array's memory while it lives, and starts with no particular values. The host's memory
/// comes from the emulator and goes back to it, so a steady run allocates nothing and stays in the cache.
class Temporary {
 public:
  Temporary(Emulator& emulator, Index rows, Index cols, bool spread = false);
  Temporary(Temporary&& other) noexcept;
  Temporary& operator=(Temporary&&) = delete;
  ~Temporary();

  MutableView view() const { return view_; }
  operator MutableView() const { return view_; }  // NOLINT(*-explicit-*)
  operator View() const { return view_; }         // NOLINT(*-explicit-*)

 private:
  Emulator* emulator_;
  std::optional<Index> spare_;
  Reservation memory_;
  MutableView view_;
};

}  // namespace dapsim
