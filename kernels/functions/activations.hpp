// Activations, and the error at each one's input given the error at its output y.
#pragma once

#include <dapsim/kernels/functions/elementary.hpp>

namespace dapsim::fn {

/// Marks the activations that are built on the exponential. The machine's overhead for each sheet was fitted
/// to the sigmoid, so only these pay it.
struct Exponential {
  static constexpr bool is_exponential = true;
};

/// 1 / (1 + e^-x)
struct Sigmoid : Exponential {
  template <class V>
  V operator()(const V& x) const {
    constexpr float limit = 87;  // e^87 is still in range
    return 1.0F / (1.0F + exp2_negative(min(max(x, -limit), limit) * log2_e));
  }
};

struct SigmoidBackward {
  template <class V>
  V operator()(const V& error, const V& y) const {
    return error * (y * (1.0F - y));
  }
};

/// 2 / (1 + 2^(-steepness·x)) - 1: the bipolar sigmoid at a steepness of 1, and tanh at 2·log2(e).
struct Bipolar : Exponential {
  float steepness = 1;
  template <class V>
  V operator()(const V& x) const {
    const V rise = one_minus_exp2_negative(min(abs(x), 40.0F) * steepness);
    const V magnitude = rise / (2.0F - rise);
    const V negated = -magnitude;
    return select(x < 0.0F, negated, magnitude);
  }
};

struct BipolarBackward {
  float slope_at_zero = 1;
  template <class V>
  V operator()(const V& error, const V& y) const {
    const V scaled = error * slope_at_zero;
    return scaled * multiply_add(-y, y, 1.0F);
  }
};

struct Relu {
  template <class V>
  V operator()(const V& x) const {
    return max(x, 0.0F);
  }
};

struct ReluBackward {
  template <class V>
  V operator()(const V& error, const V& y) const {
    return select(y > 0.0F, error, 0.0F);
  }
};

/// A tap that is the largest takes the error that is left, and leaves none.
struct MaxPoolBackward {
  template <class V>
  std::array<V, 2> operator()(const V& tap, const V& largest, const V& left) const {
    const auto smaller = tap < largest;
    return {select(smaller, 0.0F, left), select(smaller, left, 0.0F)};
  }
};

/// e^(x - largest), which cannot overflow. Softmax divides it by its sum over the pattern.
struct SoftmaxTerm : Exponential {
  template <class V>
  V operator()(const V& x, const V& largest) const {
    return exp_negative(largest - x);
  }
};

}  // namespace dapsim::fn
