#include <dapsim/io/onnx/node.hpp>

#include <algorithm>

#include <dapsim/io/onnx/tensor_proto.hpp>

namespace dapsim::onnx_io {
namespace {

using Attribute = onnx::AttributeProto;

const Attribute* find(const onnx::NodeProto& node, std::string_view name, Attribute::AttributeType type) {
  for (const Attribute& attribute : node.attribute()) {
    if (attribute.name() != name) continue;
    if (attribute.type() != type) refuse("the attribute {} has the wrong type", name);
    return &attribute;
  }
  return nullptr;
}

}  // namespace

void Context::use(Index count) {
  constexpr Index allowance = Index{1} << 22;
  constexpr Index max_uses = 16;
  values_used += count;
  if (values_used > allowance + max_uses * tensors->values_read())
    refuse("the graph works on far more values than the file holds");
}

Index Node::outputs() const {
  return static_cast<Index>(
      std::ranges::count_if(proto_->output(), [](const auto& name) { return !name.empty(); }));
}

const Tensor& Node::input(Index i) const {
  if (!has_input(i)) refuse("input {} is missing", i + 1);
  return *inputs_[i];
}

const Shape& Node::patterns(Index i) const {
  const auto* flow = std::get_if<Flow>(&input(i).data);
  if (flow == nullptr) refuse("input {} is a constant, where only the patterns are supported", i + 1);
  if (flow->step != chain().flow().step)
    refuse("it starts a branch, and dapsim runs only one chain of layers");
  return input(i).shape;
}

const Reals& Node::reals(Index i) const {
  if (input(i).flows())
    refuse("input {} is a branch of the patterns, where only a constant is supported", i + 1);
  if (!std::holds_alternative<Reals>(input(i).data)) refuse("input {} must hold reals, not integers", i + 1);
  return std::get<Reals>(input(i).data);
}

const Integers& Node::integers(Index i) const {
  if (!std::holds_alternative<Integers>(input(i).data))
    refuse("input {} is supported only as constant integers", i + 1);
  return std::get<Integers>(input(i).data);
}

std::int64_t Node::integer(std::string_view attribute, std::int64_t otherwise) const {
  const Attribute* found = find(*proto_, attribute, Attribute::INT);
  return found != nullptr ? found->i() : otherwise;
}

float Node::real(std::string_view attribute, float otherwise) const {
  const Attribute* found = find(*proto_, attribute, Attribute::FLOAT);
  return found != nullptr ? found->f() : otherwise;
}

std::string_view Node::text(std::string_view attribute, std::string_view otherwise) const {
  const Attribute* found = find(*proto_, attribute, Attribute::STRING);
  return found != nullptr ? found->s() : otherwise;
}

std::optional<Integers> Node::list(std::string_view attribute, Index i) const {
  return has_input(i) ? integers(i) : list(attribute);
}

std::optional<Integers> Node::list(std::string_view attribute) const {
  const Attribute* found = find(*proto_, attribute, Attribute::INTS);
  if (found == nullptr) return std::nullopt;
  return Integers(found->ints().begin(), found->ints().end());
}

Tensor Node::attribute_value() const {
  if (proto_->attribute_size() != 1) refuse("it must have one attribute");
  const Attribute& value = proto_->attribute(0);
  switch (value.type()) {
    case Attribute::TENSOR:
      return context_->tensors->read(value.t());
    case Attribute::FLOAT:
      return {{}, Reals{value.f()}};
    case Attribute::INT:
      return {{}, Integers{value.i()}};
    case Attribute::FLOATS:
      return {{value.floats_size()}, Reals(value.floats().begin(), value.floats().end())};
    case Attribute::INTS:
      return {{value.ints_size()}, Integers(value.ints().begin(), value.ints().end())};
    default:
      refuse("the attribute {} has the wrong type", value.name());
  }
}

void Node::require(std::string_view attribute, std::int64_t otherwise, std::int64_t supported) const {
  const std::int64_t value = integer(attribute, otherwise);
  if (value != supported) refuse("{} = {} is not supported", attribute, value);
}

Index axis_among(std::int64_t axis, Index rank) {
  const auto axes = static_cast<std::int64_t>(rank);
  if (axis < -axes || axis >= axes) refuse("axis {} is not one of {}", axis, rank);
  return static_cast<Index>(axis < 0 ? axis + axes : axis);
}

}  // namespace dapsim::onnx_io
