// Scaling a feature, and the steps by which its scale and its bounds are found.
#pragma once

#include <dapsim/kernels/functions/elementary.hpp>
#include <dapsim/kernels/functions/updates.hpp>

namespace dapsim::fn {

/// (x - offset)·factor
struct Standardise {
  template <class V>
  V operator()(const V& x, const V& offset, const V& factor) const {
    return (x - offset) * factor;
  }
};

/// The inverse of Standardise.
struct Restore {
  template <class V>
  V operator()(const V& x, const V& offset, const V& factor) const {
    return x / factor + offset;
  }
};

/// From a feature's mean and extremes, one over its greatest distance from the mean; `if_constant` if it has
/// none.
struct InverseReach {
  float if_constant = 0;
  template <class V>
  V operator()(const V& mean, const V& lowest, const V& highest) const {
    const V above = highest - mean;
    const V reach = max(max(above, mean - lowest), 1e-30F);
    return select(lowest < highest, 1.0F / reach, if_constant);
  }
};

struct Exceeds {
  template <class V>
  V operator()(const V& a, const V& b) const {
    return select(a > b, constant_like(a, 1.0F), 0.0F);
  }
};

/// factor / √(squares / n), where n is the lesser of two counts. With none, the factor stays.
struct OverDeviation {
  template <class V>
  V operator()(const V& factor, const V& squares, const V& one_count, const V& other_count) const {
    const V count = min(one_count, other_count);
    const V scaled = factor * inverse_root(max(squares / max(count, 1.0F), 1e-30F));
    return select(count > 0.0F, scaled, factor);
  }
};

/// x if it scales to within ±reach, and otherwise `instead`.
struct IfNear {
  float reach = 1;
  template <class V>
  V operator()(const V& x, const V& offset, const V& factor, const V& instead) const {
    return select(abs(Standardise{}(x, offset, factor)) < reach, x, instead);
  }
};

/// For values that run from `other_end` to `end`, the point that is `widths` times as far again past `end`,
/// if `extreme` is farther still. Otherwise `bound` stays.
struct TighterBound {
  float widths = 1;
  template <class V>
  V operator()(const V& bound, const V& end, const V& other_end, const V& extreme) const {
    const V width = end - other_end;
    const V tighter = multiply_add(width, widths, end);
    const V excess = with_sign_of(width, extreme - tighter);
    return select(excess > 0.0F, tighter, bound);
  }
};

struct Clamp {
  template <class V>
  V operator()(const V& x, const V& low, const V& high) const {
    return min(max(x, low), high);
  }
};

}  // namespace dapsim::fn
