// Runs a graph's nodes in order on shapes and constants, while the operators build the chain of layers.
#include <dapsim/io/onnx/import.hpp>

#include <algorithm>
#include <set>

#include <fmt/ranges.h>

#include <dapsim/io/onnx/node.hpp>
#include <dapsim/io/text/text.hpp>

namespace dapsim::onnx_io {
namespace {

// The operators have been checked against their definitions up to this opset.
constexpr std::int64_t newest_opset = 26;
constexpr int max_nodes = 10'000;

using Initializers = std::map<std::string_view, const onnx::TensorProto*>;

bool is_standard(std::string_view domain) { return domain.empty() || domain == "ai.onnx"; }

const Operator* find_operator(const onnx::NodeProto& node) {
  static const std::array tables{layer_operators(), image_operators(), shape_operators()};
  for (const auto& table : tables) {
    const auto found = std::ranges::find(table, node.op_type(), &Operator::name);
    if (found != table.end() && is_standard(node.domain())) return &*found;
  }
  return nullptr;
}

void require_operators(const onnx::GraphProto& graph) {
  std::set<std::string> lacking;
  for (const onnx::NodeProto& node : graph.node()) {
    if (find_operator(node) != nullptr) continue;
    lacking.insert(
        excerpt(is_standard(node.domain()) ? node.op_type() : node.domain() + "." + node.op_type()));
  }
  if (!lacking.empty())
    refuse("it uses {} that dapsim lacks: {}", counted(lacking.size(), "operator"), fmt::join(lacking, ", "));
}

std::int64_t opset_of(const onnx::ModelProto& proto) {
  std::int64_t oldest_opset = 1;
  for (const onnx::NodeProto& node : proto.graph().node())
    oldest_opset = std::max(oldest_opset, find_operator(node)->oldest_opset);
  for (const auto& opset : proto.opset_import()) {
    if (!is_standard(opset.domain())) continue;
    if (opset.version() >= oldest_opset && opset.version() <= newest_opset) return opset.version();
    refuse("it uses opset {}: export it with one from {} to {}", opset.version(), oldest_opset, newest_opset);
  }
  refuse("it names no opset, so it may be cut short");
}

// Old exporters list the initializers among the inputs too.
const onnx::ValueInfoProto& only_input(const onnx::GraphProto& graph, const Initializers& initializers) {
  const auto is_free = [&](const auto& input) { return !initializers.contains(input.name()); };
  const auto count = std::ranges::count_if(graph.input(), is_free);
  if (count != 1) refuse("it has {} inputs, and dapsim runs models with one", count);
  return *std::ranges::find_if(graph.input(), is_free);
}

Shape input_shape(const onnx::ValueInfoProto& input) {
  if (!input.type().has_tensor_type()) refuse("its input is not a tensor");
  const auto& type = input.type().tensor_type();
  if (!is_real_type(type.elem_type()))
    refuse("its input holds {}, and must hold reals", type_name(type.elem_type()));
  if (!type.has_shape()) refuse("its input has no shape");
  Shape shape;
  for (const auto& axis : type.shape().dim()) {
    const bool fixed = axis.dim_value() > 0;
    if (!fixed && !shape.empty())
      refuse("axis {} of its input has no fixed size, which only the batch may lack", shape.size());
    shape.push_back(fixed ? axis.dim_value() : any_batch);
  }
  return shape;
}

// The first axis is the batch, unless the input is one vector of fixed size.
Index pattern_size(const Shape& input) {
  const bool batched = input.size() > 1 || input == Shape{any_batch};
  const Index units = count_of(std::span(input).subspan(batched ? 1 : 0));
  if (units > max_units || count_of(input) / units > Index{any_batch}) {
    refuse("its input of shape {} is too large: a pattern may have {} values", shape_text(input), max_units);
  }
  return units;
}

class Importer {
 public:
  Importer(Initializers initializers, const Context& context)
      : initializers_(std::move(initializers)), context_(context) {}

  void define(const std::string& name, Tensor tensor) {
    count_of(tensor.shape);  // which checks it
    if (initializers_.contains(name) || !values_.emplace(name, std::move(tensor)).second) {
      refuse("{} is defined twice", excerpt(name));
    }
  }

  const Tensor& value(const std::string& name) {
    if (const auto known = values_.find(name); known != values_.end()) return known->second;
    const auto stored = initializers_.find(name);
    if (stored == initializers_.end())
      refuse("{} is not the first output of any earlier node", excerpt(name));
    return values_.emplace(name, context_.tensors->read(*stored->second)).first->second;
  }

  void run(const onnx::NodeProto& node) {
    const Operator& op = *find_operator(node);
    for (const auto& attribute : node.attribute()) {
      if (std::ranges::count(op.attributes, attribute.name()) == 0) {
        refuse("the attribute {} is not supported", excerpt(attribute.name()));
      }
    }
    if (std::cmp_greater(node.input_size(), op.max_inputs)) refuse("it has too many inputs");
    if (node.output().empty()) refuse("it has no output");
    std::vector<const Tensor*> inputs;
    for (const std::string& name : node.input()) inputs.push_back(name.empty() ? nullptr : &value(name));
    for (const Tensor* input : inputs) {
      if (input != nullptr && !input->flows()) context_.use(count_of(input->shape));
    }
    define(node.output(0), op.run(Node(node, std::move(inputs), context_)));
  }

 private:
  Initializers initializers_;
  Context context_;
  std::map<std::string_view, Tensor> values_;
};

}  // namespace

Model import_graph(const onnx::ModelProto& proto, TensorReader& tensors, bool ours) {
  const onnx::GraphProto& graph = proto.graph();
  if (graph.node_size() > max_nodes) refuse("it has {} nodes: the limit is {}", graph.node_size(), max_nodes);
  require_operators(graph);
  const std::int64_t opset = opset_of(proto);
  if (graph.sparse_initializer_size() > 0) refuse("sparse initializers are not supported");
  if (graph.output_size() != 1)
    refuse("it has {} outputs, and dapsim runs models with one", graph.output_size());

  Initializers initializers;
  for (const onnx::TensorProto& tensor : graph.initializer()) {
    if (!initializers.emplace(tensor.name(), &tensor).second)
      refuse("{} is defined twice", excerpt(tensor.name()));
  }
  const onnx::ValueInfoProto& input = only_input(graph, initializers);
  const Shape shape = input_shape(input);
  Chain chain(shape, pattern_size(shape), ours);
  Importer importer(std::move(initializers), {opset, &chain, &tensors});
  importer.define(input.name(), {shape, chain.flow()});

  for (int i = 0; i < graph.node_size(); ++i) {
    const onnx::NodeProto& node = graph.node(i);
    try {
      importer.run(node);
    } catch (const InputError& error) {
      refuse("{} node {}: {}", node.op_type(),
             node.name().empty() ? std::to_string(i + 1) : excerpt(node.name()), error.what());
    }
  }
  const auto* output = std::get_if<Flow>(&importer.value(graph.output(0).name()).data);
  if (output == nullptr) refuse("its output is a constant");
  if (output->step != chain.flow().step) refuse("its output is a branch from before its last layer");
  return std::move(chain).finish();
}

}  // namespace dapsim::onnx_io
