// One node of a graph as an operator sees it, and the tables of operators.
#pragma once

#include <dapsim/io/onnx/chain.hpp>

namespace onnx {
class NodeProto;
}

namespace dapsim::onnx_io {

class TensorReader;

/// What all the nodes of a graph share.
struct Context {
  std::int64_t opset;
  Chain* chain;
  TensorReader* tensors;
  Index values_used = 0;

  /// Call before working on `count` values. Real models use each weight a few times; a small file that used
  /// one over and over, or spread it over a vast pattern, could fill the memory.
  void use(Index count);
};

/// Each accessor throws InputError if the node does not have what is asked for.
class Node {
 public:
  /// An optional input that was left out is null.
  Node(const onnx::NodeProto& proto, std::vector<const Tensor*> inputs, Context& context)
      : proto_(&proto), inputs_(std::move(inputs)), context_(&context) {}

  std::int64_t opset() const { return context_->opset; }
  Context& context() const { return *context_; }
  Chain& chain() const { return *context_->chain; }
  Index inputs() const { return inputs_.size(); }
  Index outputs() const;

  bool has_input(Index i) const { return i < inputs_.size() && inputs_[i] != nullptr; }
  const Tensor& input(Index i) const;
  /// The shape of an input that must be the patterns, as the last operation left them.
  const Shape& patterns(Index i) const;
  const Reals& reals(Index i) const;
  const Integers& integers(Index i) const;
  /// The patterns as the chain now has them.
  Tensor result(Shape shape) const { return {std::move(shape), chain().flow()}; }

  std::int64_t integer(std::string_view attribute, std::int64_t otherwise) const;
  float real(std::string_view attribute, float otherwise) const;
  std::string_view text(std::string_view attribute, std::string_view otherwise) const;
  std::optional<Integers> list(std::string_view attribute) const;
  /// A list that early opsets give as an attribute and later ones as input `i`.
  std::optional<Integers> list(std::string_view attribute, Index i) const;
  /// The value of its only attribute.
  Tensor attribute_value() const;
  /// Refuses any value of the attribute but `supported`.
  void require(std::string_view attribute, std::int64_t otherwise, std::int64_t supported) const;

 private:
  const onnx::NodeProto* proto_;
  std::vector<const Tensor*> inputs_;
  Context* context_;
};

/// An axis among `rank`, which counts from the end if it is negative.
Index axis_among(std::int64_t axis, Index rank);

struct Operator {
  std::string_view name;
  Tensor (*run)(const Node&);  ///< gives the first output
  Index max_inputs = 1;
  std::vector<std::string_view> attributes{};  ///< any other is refused
  std::int64_t oldest_opset = 6;               ///< in which it has been checked against its definition
};

/// Those that compute on the patterns.
std::vector<Operator> layer_operators();
/// Those that slide a window over images.
std::vector<Operator> image_operators();
/// Those that only rearrange, or make constants.
std::vector<Operator> shape_operators();

}  // namespace dapsim::onnx_io
