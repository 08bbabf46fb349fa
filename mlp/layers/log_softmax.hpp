// The logarithm of softmax, with which many PyTorch classifiers end.
#pragma once

#include <dapsim/kernels/emulator/temporary.hpp>
#include <dapsim/mlp/layers/same_size.hpp>

namespace dapsim {

class LogSoftmax final : public SameSizeLayer {
 public:
  using SameSizeLayer::SameSizeLayer;

  AnyLayer as_variant() const override { return this; }
  std::string describe() const override { return "log-softmax"; }

 private:
  static constexpr fn::AddMultiple subtract_from{-1};

  // y = (x - largest) - ln Σ e^(x - largest), which holds even where softmax itself underflows.
  void outputs_of(const Pass& pass, View /*weights*/, View in, MutableView out) const override {
    const Temporary largest(pass.emulator, 1, in.cols);
    const Temporary sum(pass.emulator, 1, in.cols);
    softmax_terms(pass.emulator, in, out, largest, sum);
    pass.emulator.map(fn::Logarithm{}, {sum}, {sum});
    pass.emulator.map(subtract_from, {out}, {largest, in});
    pass.emulator.map(subtract_from, {out}, {sum, out});
  }

  // error - softmax(x)·Σ error
  void input_error(const Pass& pass, View /*weights*/, View in, View error,
                   MutableView in_error) const override {
    const Temporary sum(pass.emulator, 1, in.cols);
    pass.emulator.reduce_columns(Reduction::sum, error, sum);
    activate(pass.emulator, Activation::softmax, in, in_error);
    pass.emulator.map(fn::Multiply{}, {in_error}, {in_error, sum});
    pass.emulator.map(subtract_from, {in_error}, {in_error, error});
  }
};

}  // namespace dapsim
