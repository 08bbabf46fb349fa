// Several host vectors that go through a function together, an operation at a time. An activation is one
// long chain of dependent operations, and the processor cannot look far enough ahead to overlap two.
#pragma once

#include <functional>

#include <dapsim/kernels/engines/cpu/vectors.hpp>

namespace dapsim::cpu::inline DAPSIM_THIS_ISA {

template <Format F>
struct Abreast {
  using V = Lanes<F>;
  static constexpr Index count = this_isa == Isa::avx512 ? 8 : 4;
  using Mask = std::array<typename V::Mask, count>;

  std::array<V, count> parts;

  Abreast() = default;
  [[gnu::always_inline]] Abreast(float constant)
      : Abreast(made([&](Index) { return V(constant); })) {}  // NOLINT(*-explicit-*)

  [[gnu::always_inline]] static Abreast made(auto part) {
    Abreast all;
    unrolled<count>([&](auto i) { all.parts[i] = part(i); });
    return all;
  }
  [[gnu::always_inline]] static Abreast each(auto operation, const auto&... operands) {
    return made([&](Index i) { return operation(operands.parts[i]...); });
  }

  friend Abreast operator+(Abreast a, Abreast b) { return each(std::plus{}, a, b); }
  friend Abreast operator-(Abreast a, Abreast b) { return each(std::minus{}, a, b); }
  friend Abreast operator*(Abreast a, Abreast b) { return each(std::multiplies{}, a, b); }
  friend Abreast operator/(Abreast a, Abreast b) { return each(std::divides{}, a, b); }
  friend Abreast operator-(Abreast x) { return each(std::negate{}, x); }
  friend Abreast multiply_add(Abreast a, Abreast b, Abreast c) {
    return each([](V x, V y, V z) { return multiply_add(x, y, z); }, a, b, c);
  }
  friend Abreast abs(Abreast a) {
    return each([](V x) { return abs(x); }, a);
  }
  friend Abreast floor(Abreast a) {
    return each([](V x) { return floor(x); }, a);
  }
  friend Abreast scale(Abreast a, Abreast b) {
    return each([](V x, V power) { return scale(x, power); }, a, b);
  }
  friend Abreast min(Abreast a, float limit) {
    return each([&](V x) { return min(x, limit); }, a);
  }
  friend Abreast max(Abreast a, float limit) {
    return each([&](V x) { return max(x, limit); }, a);
  }

  friend Mask operator<(Abreast a, Abreast b) {
    Mask less;
    unrolled<count>([&](auto i) { less[i] = a.parts[i] < b.parts[i]; });
    return less;
  }
  friend Abreast select(const Mask& where, Abreast a, Abreast b) {
    return made([&](Index i) { return select(where[i], a.parts[i], b.parts[i]); });
  }

  friend constexpr Format format_of(const Abreast& /*unused*/) { return F; }
  friend Abreast constant_like(const Abreast& /*unused*/, float value) { return value; }
};

}  // namespace dapsim::cpu::inline DAPSIM_THIS_ISA
