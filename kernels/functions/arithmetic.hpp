// Plain element-wise arithmetic.
#pragma once

namespace dapsim::fn {

struct Copy {
  template <class V>
  V operator()(const V& x) const {
    return copy(x);
  }
};

struct Add {
  template <class V>
  V operator()(const V& a, const V& b) const {
    return a + b;
  }
};

struct Multiply {
  template <class V>
  V operator()(const V& a, const V& b) const {
    return a * b;
  }
};

struct Divide {
  template <class V>
  V operator()(const V& a, const V& b) const {
    return a / b;
  }
};

struct Times {
  float factor = 1;
  template <class V>
  V operator()(const V& x) const {
    return x * factor;
  }
};

/// factor·a + b
struct AddMultiple {
  float factor = 1;
  template <class V>
  V operator()(const V& a, const V& b) const {
    return multiply_add(a, factor, b);
  }
};

}  // namespace dapsim::fn
