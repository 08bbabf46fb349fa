// A fully connected layer.
#pragma once

#include <dapsim/mlp/layers/layer.hpp>

namespace dapsim {

/// Its weights are [W | b]: a row for each output, a column for each input, and the biases last.
class Dense final : public Layer {
 public:
  Dense(Index inputs, Index outputs) : inputs_(inputs), outputs_(outputs) {}

  Index inputs() const override { return inputs_; }
  Index outputs() const override { return outputs_; }
  AnyLayer as_variant() const override { return this; }
  std::string describe() const override;
  View weight_shape() const override { return shape_only(outputs_, inputs_ + 1); }
  bool takes_spread() const override { return true; }
  void initialise(MutableView weights, Activation activation, Random& random) const override;

  void forward(const Pass& pass, const View& weights, const View& in, const MutableView& out,
               const std::optional<Function>& then) const override;
  void backward(const Pass& pass, const View& weights, const View& in, const View& error,
                const MutableView& in_error, const std::optional<Function>& then) const override;
  void gradient(const Pass& pass, const View& in, const View& error,
                const MutableView& gradient) const override;

 private:
  Index inputs_;
  Index outputs_;
};

}  // namespace dapsim
