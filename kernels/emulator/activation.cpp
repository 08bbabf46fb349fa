#include <dapsim/kernels/emulator/activation.hpp>

#include <dapsim/kernels/emulator/temporary.hpp>

namespace dapsim {
namespace {

constexpr float tanh_steepness = 2 * fn::log2_e;

}  // namespace

const std::optional<Function>& forward_function(Activation activation) {
  static constexpr EnumMap<Activation, std::optional<Function>> functions{
      {std::nullopt, fn::Sigmoid{}, fn::Bipolar{{}, 1}, fn::Bipolar{{}, tanh_steepness}, fn::Relu{},
       std::nullopt}};
  return functions[activation];
}

const std::optional<Function>& backward_function(Activation activation) {
  static constexpr EnumMap<Activation, std::optional<Function>> functions{
      {std::nullopt, fn::SigmoidBackward{}, fn::BipolarBackward{fn::ln_2 / 2}, fn::BipolarBackward{1},
       fn::ReluBackward{}, std::nullopt}};
  return functions[activation];
}

void softmax_terms(Emulator& emulator, View z, MutableView terms, MutableView largest, MutableView sum) {
  emulator.reduce_columns(Reduction::max, z, largest);
  emulator.map(fn::SoftmaxTerm{}, {terms}, {z, largest});
  emulator.reduce_columns(Reduction::sum, terms, sum);
}

void activate(Emulator& emulator, Activation activation, const View& z, const MutableView& y) {
  const auto scope = emulator.scope("activation");
  emulator.grid().note("Y = f(Z)");
  if (activation == Activation::softmax) {
    const Temporary largest(emulator, 1, z.cols);
    const Temporary sum(emulator, 1, z.cols);
    softmax_terms(emulator, z, y, largest, sum);
    emulator.map(fn::Divide{}, {y}, {y, sum});
  } else if (const auto& function = forward_function(activation)) {
    emulator.map(*function, {y}, {z});
  } else {
    emulator.map(fn::Copy{}, {y}, {z});
  }
}

void activate_backward(Emulator& emulator, Activation activation, const View& y, const MutableView& error) {
  const auto scope = emulator.scope("activation");
  emulator.grid().note("error = slope * error");
  if (activation == Activation::softmax) {
    // Each output depends on every input: error = (error - y·error)·y, with a dot product for each pattern.
    const Temporary weighted(emulator, y.rows, y.cols);
    const Temporary dot(emulator, 1, y.cols);
    emulator.map(fn::Multiply{}, {weighted}, {error, y});
    emulator.reduce_columns(Reduction::sum, weighted, dot);
    emulator.map(fn::Standardise{}, {error}, {error, dot, y});
  } else if (const auto& function = backward_function(activation)) {
    emulator.map(*function, {error}, {error, y});
  }
}

}  // namespace dapsim
