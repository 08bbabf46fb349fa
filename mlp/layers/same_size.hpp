// What the layers that have no product share.
#pragma once

#include <dapsim/mlp/layers/layer.hpp>

namespace dapsim {

/// A layer with as many outputs as inputs.
class SameSizeLayer : public Layer {
 public:
  explicit SameSizeLayer(Index units) : units_(units) {}

  Index inputs() const final { return units_; }
  Index outputs() const final { return units_; }

  void forward(const Pass& pass, const View& weights, const View& in, const MutableView& out,
               const std::optional<Function>& then) const final {
    outputs_of(pass, weights, in, out);
    finish(pass, then, out);
  }

  void backward(const Pass& pass, const View& weights, const View& in, const View& error,
                const MutableView& in_error, const std::optional<Function>& then) const final {
    input_error(pass, weights, in, error, in_error);
    finish(pass, then, in_error, in);
  }

 private:
  virtual void outputs_of(const Pass& pass, View weights, View in, MutableView out) const = 0;
  virtual void input_error(const Pass& pass, View weights, View in, View error,
                           MutableView in_error) const = 0;

  Index units_;
};

}  // namespace dapsim
