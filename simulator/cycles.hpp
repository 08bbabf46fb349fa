// Machine time, in a type that cannot be mistaken for a count and never wraps.
#pragma once

#include <cmath>
#include <compare>
#include <cstdint>

#include <dapsim/simulator/base/error.hpp>

namespace dapsim {

[[noreturn]] inline void counter_out_of_range() {
  throw InputError("this job is too large to count: a counter would pass 2^64");
}

[[noreturn]] inline void counter_went_backward() {
  throw std::logic_error("a later count was subtracted from an earlier one");
}

inline std::uint64_t checked_sum(std::uint64_t a, std::uint64_t b) {
  if (__builtin_add_overflow(a, b, &a)) counter_out_of_range();
  return a;
}

inline std::uint64_t checked_product(std::uint64_t a, std::uint64_t b) {
  if (__builtin_mul_overflow(a, b, &a)) counter_out_of_range();
  return a;
}

inline std::uint64_t checked_difference(std::uint64_t later, std::uint64_t earlier) {
  if (earlier > later) counter_went_backward();
  return later - earlier;
}

/// Kept in whole billionths of a cycle, so that a sum is exact and does not depend on its order.
class Cycles {
 public:
  constexpr Cycles() = default;
  constexpr explicit Cycles(std::uint64_t count) : ticks_(Ticks{count} * ticks_a_cycle) {}
  /// For a cost that need not be whole.
  static Cycles nearest(double cycles) {
    if (!(cycles >= 0 && cycles < 0x1p63)) counter_out_of_range();
    const double whole = std::floor(cycles);
    return Cycles(static_cast<std::uint64_t>(whole)) +
           of_ticks(static_cast<Ticks>(std::llround((cycles - whole) * ticks_a_cycle)));
  }

  /// Rounded to a whole number, with a half going up.
  constexpr std::uint64_t count() const {
    return static_cast<std::uint64_t>((ticks_ + ticks_a_cycle / 2) / ticks_a_cycle);
  }
  /// With the fraction.
  constexpr double unrounded() const {
    const auto whole = static_cast<std::uint64_t>(ticks_ / ticks_a_cycle);
    return static_cast<double>(whole) + static_cast<double>(ticks_ % ticks_a_cycle) / ticks_a_cycle;
  }

  friend Cycles operator+(Cycles a, Cycles b) { return of_ticks(a.ticks_ + b.ticks_); }
  friend Cycles operator-(Cycles a, Cycles b) {
    if (b > a) counter_went_backward();
    return of_ticks(a.ticks_ - b.ticks_);
  }
  friend Cycles operator*(Cycles a, std::uint64_t times) {
    if (__builtin_mul_overflow(a.ticks_, Ticks{times}, &a.ticks_)) counter_out_of_range();
    return of_ticks(a.ticks_);
  }
  friend double operator/(Cycles a, Cycles b) { return a.unrounded() / b.unrounded(); }
  Cycles& operator+=(Cycles other) { return *this = *this + other; }
  auto operator<=>(const Cycles&) const = default;

 private:
  using Ticks = __uint128_t;
  static constexpr std::uint32_t ticks_a_cycle = 1'000'000'000;

  static Cycles of_ticks(Ticks ticks) {
    if (ticks > Ticks{~std::uint64_t{0}} * ticks_a_cycle) counter_out_of_range();
    Cycles cycles;
    cycles.ticks_ = ticks;
    return cycles;
  }

  Ticks ticks_ = 0;
};

/// Rounds the parts of a total in turn, so that they add up to the rounded total. Each part gets what it adds
/// to the rounded sum so far, so it moves by less than a cycle, and a whole one does not move.
class Rounding {
 public:
  Cycles operator()(Cycles part) {
    const std::uint64_t before = sum_.count();
    sum_ += part;
    return Cycles(sum_.count() - before);
  }

 private:
  Cycles sum_;
};

}  // namespace dapsim
