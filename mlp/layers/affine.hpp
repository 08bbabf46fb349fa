// Scales and shifts each unit on its own, as a trained batch normalisation does.
#pragma once

#include <dapsim/kernels/emulator/temporary.hpp>
#include <dapsim/mlp/layers/same_size.hpp>

namespace dapsim {

/// y = a·x + b. Its weights are [a | b], with a row for each unit.
class Affine final : public SameSizeLayer {
 public:
  using SameSizeLayer::SameSizeLayer;

  AnyLayer as_variant() const override { return this; }
  std::string describe() const override { return "affine"; }
  View weight_shape() const override { return shape_only(outputs(), 2); }

  void initialise(MutableView weights, Activation /*activation*/, Random& /*random*/) const override {
    for (Index unit = 0; unit < outputs(); ++unit) weights(unit, 0) = 1;
  }

  void gradient(const Pass& pass, const View& in, const View& error,
                const MutableView& gradient) const override {
    const Temporary products(pass.emulator, in.rows, in.cols);
    pass.emulator.map(fn::Multiply{}, {products}, {error, in});
    pass.emulator.reduce_rows(Reduction::sum, products, gradient.col_range(0, 1));
    pass.emulator.reduce_rows(Reduction::sum, error, gradient.col_range(1, 1));
  }

 private:
  void outputs_of(const Pass& pass, View weights, View in, MutableView out) const override {
    pass.emulator.map(fn::Multiply{}, {out}, {in, weights.col_range(0, 1)});
    pass.emulator.map(fn::Add{}, {out}, {out, weights.col_range(1, 1)});
  }

  void input_error(const Pass& pass, View weights, View /*in*/, View error,
                   MutableView in_error) const override {
    pass.emulator.map(fn::Multiply{}, {in_error}, {error, weights.col_range(0, 1)});
  }
};

}  // namespace dapsim
