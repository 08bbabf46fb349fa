// The operators that compute on the patterns. Each adds to the chain, and gives the shape of its result.
#include <algorithm>
#include <cmath>

#include <dapsim/io/onnx/node.hpp>
#include <dapsim/mlp/layers/dense.hpp>
#include <dapsim/mlp/layers/dropout.hpp>
#include <dapsim/mlp/layers/log_softmax.hpp>

namespace dapsim::onnx_io {
namespace {

/// Broadcasts a constant over patterns of the given shape, and gives its value at each of a pattern's units.
Reals for_each_unit(const Reals& values, const Shape& from, const Shape& patterns, Index units) {
  std::vector<Index> places(units);
  Index inner = 1;   // the patterns' values for each step along this axis
  Index stride = 1;  // and the constant's
  for (Index back = 1; back <= std::max(from.size(), patterns.size()); ++back) {
    const auto size = static_cast<Index>(back <= patterns.size() ? patterns[patterns.size() - back] : 1);
    const auto own = static_cast<Index>(back <= from.size() ? from[from.size() - back] : 1);
    if (own != 1) {
      if (own != size)
        refuse("a constant of shape {} does not broadcast to {}", shape_text(from), shape_text(patterns));
      if (units % (inner * size) != 0) {
        refuse("a constant of shape {} differs between the patterns of a batch", shape_text(from));
      }
      for (Index unit = 0; unit < units; ++unit) places[unit] += unit / inner % size * stride;
    }
    inner *= size;
    stride *= own;
  }
  Reals result(units);
  std::ranges::transform(places, result.begin(), [&](Index place) { return values[place]; });
  return result;
}

/// Readies the chain for arithmetic with a constant of the shape `from`, and gives the shape to broadcast it
/// to: that of the patterns, or of one pixel of each if they are still images.
Shape operands_shape(const Node& node, const Shape& from, Shape patterns) {
  const std::optional<ImageShape> image = node.chain().image();
  if (image && !patterns.empty() && patterns == batch_of(patterns.front(), *image)) {
    if (count_of(std::span(from).last(std::min<Index>(from.size(), 2))) != 1)
      refuse("a constant of shape {} differs between the pixels of an image", shape_text(from));
    patterns[2] = patterns[3] = 1;
  } else {
    node.chain().flatten();
  }
  node.context().use(node.chain().operands());
  return patterns;
}

// Gemm is alpha·x·B + beta·C. MatMul is the same with no C and no attributes.
Tensor dense(const Node& node) {
  node.require("transA", 0, 0);
  const bool transposed = node.integer("transB", 0) != 0;
  const float alpha = node.real("alpha", 1);
  const float beta = node.real("beta", 1);
  Shape shape = node.patterns(0);
  const Reals& values = node.reals(1);
  const Shape& b = node.input(1).shape;
  if (b.size() != 2) refuse("its weights have the shape {}, and must be a matrix", shape_text(b));
  if (shape.empty() || shape.back() != b[transposed ? 1 : 0]) {
    refuse("weights of shape {} do not fit an input of shape {}", shape_text(b), shape_text(shape));
  }
  const auto inputs = static_cast<Index>(shape.back());
  if (inputs != node.chain().units()) {
    refuse(
        "it takes rows of {} from {}, but a pattern has {} values, and a dense layer takes one whole pattern",
        inputs, shape_text(shape), node.chain().units());
  }
  shape.back() = b[transposed ? 0 : 1];
  const auto outputs = static_cast<Index>(shape.back());
  if (outputs == 0 || outputs > max_units)
    refuse("it has {} outputs: the range is 1 to {}", outputs, max_units);

  const View w{values.data(), outputs, inputs, transposed ? inputs : 1, transposed ? 1 : outputs};
  Matrix weights(outputs, inputs + 1, Order::by_columns);
  for (Index col = 0; col < inputs; ++col) {
    for (Index row = 0; row < outputs; ++row) weights(row, col) = alpha * w(row, col);
  }
  if (node.has_input(2)) {
    const Reals c = for_each_unit(node.reals(2), node.input(2).shape, shape, outputs);
    for (Index row = 0; row < outputs; ++row) weights(row, inputs) = beta * c[row];
  }
  node.chain().add(std::make_shared<Dense>(inputs, outputs), std::move(weights));
  return node.result(shape);
}

template <Arithmetic operation>
Tensor arithmetic(const Node& node) {
  const Index flowing = node.input(0).flows() ? 0 : 1;
  Shape shape = node.patterns(flowing);
  const Shape& constant = node.input(1 - flowing).shape;
  const Shape target = operands_shape(node, constant, shape);
  Reals operands = for_each_unit(node.reals(1 - flowing), constant, target, node.chain().operands());
  if (flowing == 1 && operation == Arithmetic::divide)
    refuse("dividing a constant by the patterns is not supported");
  node.chain().apply(operation, std::move(operands));
  if (flowing == 1 && operation == Arithmetic::subtract)
    node.chain().apply(Arithmetic::multiply, Reals(node.chain().operands(), -1));
  if (constant.size() > shape.size()) shape.insert(shape.begin(), constant.size() - shape.size(), 1);
  return node.result(shape);
}

// (x - mean)·scale / sqrt(variance + epsilon) + bias, with one of each for each place along axis 1.
Tensor batch_normalization(const Node& node) {
  if (node.opset() < 7) node.require("is_test", 0, 1);
  node.require("training_mode", 0, 0);
  node.require("spatial", 1, 1);
  if (node.outputs() > 1) refuse("it is in training mode; export the model in evaluation mode");
  const Shape& shape = node.patterns(0);
  const Shape target = operands_shape(node, {}, shape);
  const auto along_channels = [&](Index i) {
    Shape channels = node.input(i).shape;
    if (shape.size() < 2 || channels != Shape{shape[1]}) {
      refuse("input {} has the shape {}, which does not fit {}", i + 1, shape_text(channels),
             shape_text(shape));
    }
    channels.resize(shape.size() - 1, 1);
    return for_each_unit(node.reals(i), channels, target, node.chain().operands());
  };
  const float epsilon = node.real("epsilon", 1e-5F);
  Reals deviation = along_channels(4);
  for (float& value : deviation) {
    if (!(value + epsilon > 0)) refuse("a variance is not above zero");
    value = std::sqrt(value + epsilon);
  }
  node.chain().apply(Arithmetic::subtract, along_channels(3));
  node.chain().apply(Arithmetic::divide, std::move(deviation));
  node.chain().apply(Arithmetic::multiply, along_channels(1));
  node.chain().apply(Arithmetic::add, along_channels(2));
  return node.result(shape);
}

template <Activation activation>
Tensor activate(const Node& node) {
  const Shape& shape = node.patterns(0);
  node.chain().activate(activation);
  return node.result(shape);
}

// Before opset 13, softmax covers every axis from `axis` on. Since then it covers that axis alone.
void require_whole_patterns(const Node& node) {
  const Shape& shape = node.patterns(0);
  const bool one_axis = node.opset() >= 13;
  const std::int64_t given = node.integer("axis", one_axis ? -1 : 1);
  const auto covered = std::span(shape).subspan(axis_among(given, shape.size()));
  if (count_of(covered) != node.chain().units() || (one_axis && count_of(covered.subspan(1)) != 1)) {
    refuse("axis = {} of {} is not supported: it must cover one whole pattern", given, shape_text(shape));
  }
}

Tensor softmax(const Node& node) {
  require_whole_patterns(node);
  return activate<Activation::softmax>(node);
}

Tensor log_softmax(const Node& node) {
  require_whole_patterns(node);
  node.chain().add(std::make_shared<LogSoftmax>(node.chain().units()));
  return node.result(node.input(0).shape);
}

Tensor dropout(const Node& node) {
  if (node.opset() < 7) node.require("is_test", 0, 1);
  if (node.has_input(2) && node.integers(2) != Integers{0}) {
    refuse("training_mode is set; export the model in evaluation mode");
  }
  const Shape& shape = node.patterns(0);
  if (node.chain().as_written()) {
    if (node.reals(1).size() != 1) refuse("its ratio must be one number");
    node.chain().pass_through(std::make_shared<Dropout>(node.chain().units(), node.reals(1).front()));
  }
  return node.result(shape);
}

}  // namespace

// Opset 6 asks for broadcasting by name. Without `axis`, its rule is a special case of the later one.
std::vector<Operator> layer_operators() {
  return {
      {"Add", arithmetic<Arithmetic::add>, 2, {"broadcast"}},
      {"BatchNormalization",
       batch_normalization,
       5,
       {"epsilon", "is_test", "momentum", "spatial", "training_mode"}},
      {"Div", arithmetic<Arithmetic::divide>, 2, {"broadcast"}},
      {"Dropout", dropout, 3, {"is_test", "ratio", "seed"}},
      {"Gemm", dense, 3, {"alpha", "beta", "broadcast", "transA", "transB"}},
      {"LogSoftmax", log_softmax, 1, {"axis"}},
      {"MatMul", dense, 2},
      {"Max", arithmetic<Arithmetic::max>, 2},
      {"Min", arithmetic<Arithmetic::min>, 2},
      {"Mul", arithmetic<Arithmetic::multiply>, 2, {"broadcast"}},
      {"Relu", activate<Activation::relu>},
      {"Sigmoid", activate<Activation::sigmoid>},
      {"Softmax", softmax, 1, {"axis"}},
      {"Sub", arithmetic<Arithmetic::subtract>, 2, {"broadcast"}},
      {"Tanh", activate<Activation::tanh>},
  };
}

}  // namespace dapsim::onnx_io
