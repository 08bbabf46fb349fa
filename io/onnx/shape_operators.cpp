// The operators that move no pattern's values: they change a shape, work one out, or make a constant.
#include <algorithm>
#include <limits>

#include <dapsim/io/onnx/node.hpp>
#include <dapsim/io/onnx/tensor_proto.hpp>
#include <dapsim/mlp/layers/identity.hpp>

namespace dapsim::onnx_io {
namespace {

Tensor list_of(Integers values) { return {{std::ssize(values)}, std::move(values)}; }

std::int64_t size_of(std::span<const std::int64_t> shape) {
  return static_cast<std::int64_t>(count_of(shape));
}

Integers required_list(const Node& node, std::string_view name, Index i) {
  auto list = node.list(name, i);
  if (!list) refuse("its {} are missing", name);
  return std::move(*list);
}

/// Input `i`, which must be a list such as a shape, to be worked on along `axis`.
const Integers& list_input(const Node& node, Index i, std::int64_t axis) {
  const Integers& list = node.integers(i);
  if (node.input(i).shape.size() != 1 || axis_among(axis, 1) != 0)
    refuse("input {} is supported only with one axis", i + 1);
  return list;
}

/// As Python slices a list.
Tensor part_of(const Integers& list, std::int64_t start, std::int64_t end) {
  const auto at = [&](std::int64_t i) {
    return list.begin() + std::clamp<std::int64_t>(i < 0 ? i + std::ssize(list) : i, 0, std::ssize(list));
  };
  return list_of({at(start), std::max(at(start), at(end))});
}

bool is_own_layer(const Node& node) { return node.chain().as_written() && node.input(0).flows(); }

Tensor identity(const Node& node) {
  if (!node.input(0).flows()) return node.input(0);
  const Shape& shape = node.patterns(0);
  if (is_own_layer(node)) node.chain().pass_through(std::make_shared<Identity>(node.chain().units()));
  return node.result(shape);
}

// The grid works in its own format whatever the model's, so one kind of real is as good as another.
Tensor cast(const Node& node) {
  const std::int64_t to = node.integer("to", 0);
  const bool integers = std::holds_alternative<Integers>(node.input(0).data);
  if (integers ? to != onnx::TensorProto::INT32 && to != onnx::TensorProto::INT64 : !is_real_type(to)) {
    refuse("to = {} is not supported for {}", type_name(to), integers ? "integers" : "reals");
  }
  return node.input(0);
}

Tensor constant(const Node& node) { return node.attribute_value(); }

Tensor flatten(const Node& node) {
  const std::span shape(node.input(0).shape);
  const std::int64_t given = node.integer("axis", 1);
  const Index axis = given == std::ssize(shape) ? shape.size() : axis_among(given, shape.size());
  if (is_own_layer(node)) node.chain().flatten();
  return {{size_of(shape.first(axis)), size_of(shape.subspan(axis))}, node.input(0).data};
}

// A size of 0 keeps the old one, and -1 takes what is left.
Tensor reshape(const Node& node) {
  const Shape& old = node.input(0).shape;
  Shape shape = node.integers(1);
  if (node.integer("allowzero", 0) == 0) {
    for (Index i = 0; i < std::min(shape.size(), old.size()); ++i) {
      if (shape[i] == 0) shape[i] = old[i];
    }
  }
  if (const auto rest = std::ranges::find(shape, -1); rest != shape.end()) {
    *rest = 1;
    *rest = size_of(old) / std::max<std::int64_t>(size_of(shape), 1);
  }
  if (count_of(shape) != count_of(old))
    refuse("{} cannot become {}", shape_text(old), shape_text(node.integers(1)));
  if (is_own_layer(node)) node.chain().unflatten(node.chain().image_in(shape));
  return {shape, node.input(0).data};
}

Tensor squeeze(const Node& node) {
  constexpr std::int64_t dropped = -1;
  Shape shape = node.input(0).shape;
  const auto axes = node.list("axes", 1);
  for (const std::int64_t axis : axes.value_or(Integers{})) {
    if (std::exchange(shape[axis_among(axis, shape.size())], dropped) != 1)
      refuse("axis {} is not of size 1", axis);
  }
  std::erase(shape, axes ? dropped : 1);
  return {shape, node.input(0).data};
}

Tensor unsqueeze(const Node& node) {
  const Integers axes = required_list(node, "axes", 1);
  const Shape& old = node.input(0).shape;
  Shape shape(old.size() + axes.size());
  for (const std::int64_t axis : axes) {
    if (std::exchange(shape[axis_among(axis, shape.size())], 1) == 1) refuse("axis {} is given twice", axis);
  }
  auto next = old.begin();
  for (std::int64_t& size : shape) {
    if (size == 0) size = *next++;
  }
  return {shape, node.input(0).data};
}

Tensor transpose(const Node& node) {
  const Shape& shape = node.input(0).shape;
  const Integers swapped{1, 0};
  if (node.input(0).flows() || shape.size() != 2 || node.list("perm").value_or(swapped) != swapped) {
    refuse("it is supported only for a matrix of weights");
  }
  const Reals& values = node.reals(0);
  const auto rows = static_cast<Index>(shape[0]);
  const auto cols = static_cast<Index>(shape[1]);
  Reals result(values.size());
  for (Index i = 0; i < values.size(); ++i) result[i % cols * rows + i / cols] = values[i];
  return {{shape[1], shape[0]}, std::move(result)};
}

Tensor shape_of(const Node& node) {
  const Shape& shape = node.input(0).shape;
  return part_of(shape, node.integer("start", 0), node.integer("end", std::ssize(shape)));
}

Tensor gather(const Node& node) {
  const Integers& list = list_input(node, 0, node.integer("axis", 0));
  Integers picked = node.integers(1);
  for (std::int64_t& value : picked) value = list[axis_among(value, list.size())];
  return {node.input(1).shape, std::move(picked)};
}

Tensor slice(const Node& node) {
  const Integers starts = required_list(node, "starts", 1);
  const Integers ends = required_list(node, "ends", 2);
  const Integers axes = node.list("axes", 3).value_or(Integers{0});
  const Integers& list = list_input(node, 0, axes.empty() ? 0 : axes[0]);
  if (starts.size() != 1 || ends.size() != 1) refuse("it must have one start and one end");
  if (node.has_input(4) && node.integers(4) != Integers{1}) refuse("steps other than 1 are not supported");
  return part_of(list, starts[0], ends[0]);
}

Tensor concat(const Node& node) {
  Integers joined;
  for (Index i = 0; i < node.inputs(); ++i) {
    if (node.input(i).flows()) refuse("it joins branches, and dapsim runs only one chain of layers");
    const Integers& list = list_input(node, i, node.integer("axis", 0));
    joined.insert(joined.end(), list.begin(), list.end());
  }
  return list_of(std::move(joined));
}

}  // namespace

std::vector<Operator> shape_operators() {
  return {
      {"Cast", cast, 1, {"round_mode", "saturate", "to"}},  // the first two concern only 8-bit reals
      {"Concat", concat, std::numeric_limits<Index>::max(), {"axis"}},
      {"Constant", constant, 0, {"value", "value_float", "value_floats", "value_int", "value_ints"}},
      {"Flatten", flatten, 1, {"axis"}},
      {"Gather", gather, 2, {"axis"}},
      {"Identity", identity},
      {"Reshape", reshape, 2, {"allowzero"}},
      {"Shape", shape_of, 1, {"end", "start"}},
      {"Slice", slice, 5, {"axes", "ends", "starts"}},
      {"Squeeze", squeeze, 2, {"axes"}},
      {"Transpose", transpose, 1, {"perm"}},
      {"Unsqueeze", unsqueeze, 2, {"axes"}},
  };
}

}  // namespace dapsim::onnx_io
