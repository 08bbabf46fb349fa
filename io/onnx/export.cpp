#include <dapsim/io/onnx/export.hpp>

#include <algorithm>

#include <dapsim/io/onnx/chain.hpp>
#include <dapsim/io/onnx/tensor_proto.hpp>
#include <dapsim/mlp/layers/affine.hpp>
#include <dapsim/mlp/layers/convolution.hpp>
#include <dapsim/mlp/layers/dense.hpp>
#include <dapsim/mlp/layers/dropout.hpp>
#include <dapsim/mlp/layers/identity.hpp>
#include <dapsim/mlp/layers/log_softmax.hpp>
#include <dapsim/mlp/layers/pooling.hpp>
#include <dapsim/mlp/layers/reshape.hpp>

namespace dapsim::onnx_io {
namespace {

// ONNX 1.8's, which every runtime in use accepts.
constexpr std::int64_t ir_version = 7;
constexpr std::int64_t opset = 13;

struct Operand {
  std::string_view name;
  Shape shape;
  View values;
};

Operand column(std::string_view name, View values) {
  return {name, {static_cast<std::int64_t>(values.rows)}, values};
}

/// Adds nodes, each of which takes the output of the one before.
class Writer {
 public:
  explicit Writer(onnx::GraphProto& graph) : graph_(&graph) {}

  /// The prefix of the names that follow.
  void begin(std::string part) { part_ = std::move(part); }

  void add(const std::string& op_type, std::initializer_list<Operand> operands = {}) {
    onnx::NodeProto& node = *graph_->add_node();
    node.set_op_type(op_type);
    node.set_name(part_ + "/" + op_type);
    node.add_input(std::exchange(last_, node.name()));
    node.add_output(last_);
    for (const Operand& operand : operands)
      add_initializer(*graph_, add_input(operand.name), operand.shape, operand.values);
  }

  // These three add to the last node.

  void add_list_input(std::string_view name, const Integers& list) {
    add_initializer(*graph_, add_input(name), list);
  }

  void set(const std::string& name, std::int64_t value) {
    add_attribute(name, onnx::AttributeProto::INT).set_i(value);
  }

  void set_list(const std::string& name, std::initializer_list<Index> values) {
    onnx::AttributeProto& attribute = add_attribute(name, onnx::AttributeProto::INTS);
    for (const Index value : values) attribute.add_ints(static_cast<std::int64_t>(value));
  }

 private:
  onnx::NodeProto& last_node() { return *graph_->mutable_node()->rbegin(); }

  std::string add_input(std::string_view name) {
    std::string full_name = fmt::format("{}.{}", part_, name);
    last_node().add_input(full_name);
    return full_name;
  }

  onnx::AttributeProto& add_attribute(const std::string& name, onnx::AttributeProto::AttributeType type) {
    onnx::AttributeProto& attribute = *last_node().add_attribute();
    attribute.set_name(name);
    attribute.set_type(type);
    return attribute;
  }

  onnx::GraphProto* graph_;
  std::string part_;
  std::string last_ = "input";
};

// W column by column is Gemm's B row by row.
void write_layer(Writer& writer, const Dense& layer, View weights) {
  const Shape shape{static_cast<std::int64_t>(layer.inputs()), static_cast<std::int64_t>(layer.outputs())};
  writer.add("Gemm", {{"weights", shape, weights.col_range(0, layer.inputs())},
                      column("bias", weights.col_range(layer.inputs(), 1))});
}

void write_layer(Writer& writer, const Affine& /*layer*/, View weights) {
  writer.add("Mul", {column("scale", weights.col_range(0, 1))});
  writer.add("Add", {column("bias", weights.col_range(1, 1))});
}

void write_window(Writer& writer, const Window& window) {
  const auto& [down, across] = window;
  writer.set_list("kernel_shape", {down.size, across.size});
  writer.set_list("strides", {down.stride, across.stride});
  writer.set_list("pads", {down.pad_before, across.pad_before, down.pad_after, across.pad_after});
}

void write_layer(Writer& writer, const Convolution& convolution, View weights) {
  const Window& window = convolution.window();
  const Index patch = weights.cols - 1;
  Matrix filters(patch, weights.rows, Order::by_columns);
  for (Index filter = 0; filter < weights.rows; ++filter) {
    for (Index i = 0; i < patch; ++i) filters(i, filter) = weights(filter, filter_column(convolution, i));
  }
  const Shape shape = batch_of(static_cast<std::int64_t>(weights.rows),
                               {convolution.in().channels, window.down.size, window.across.size});
  writer.add("Conv", {{"weights", shape, filters}, column("bias", weights.col_range(patch, 1))});
  write_window(writer, window);
}

void write_layer(Writer& writer, const MaxPool& pool, View /*weights*/) {
  writer.add("MaxPool");
  write_window(writer, pool.window());
}

void write_layer(Writer& writer, const AveragePool& pool, View /*weights*/) {
  writer.add("AveragePool");
  write_window(writer, pool.window());
  writer.set("count_include_pad", pool.counts_padding() ? 1 : 0);
}

void write_layer(Writer& writer, const Dropout& layer, View /*weights*/) {
  const float share = layer.share();
  writer.add("Dropout", {{"ratio", {}, View{&share, 1, 1}}});
}

// Even where the input has this shape already, the node shows where the scaling ends and the layers begin.
void write_layer(Writer& writer, const Unflatten& layer, View /*weights*/) {
  writer.add("Reshape");
  writer.add_list_input("shape", batch_of(0, layer.out()));
}

void write_layer(Writer& writer, const Flatten& /*layer*/, View /*weights*/) { writer.add("Flatten"); }
void write_layer(Writer& writer, const Identity& /*layer*/, View /*weights*/) { writer.add("Identity"); }
void write_layer(Writer& writer, const LogSoftmax& /*layer*/, View /*weights*/) { writer.add("LogSoftmax"); }

void write_activation(Writer& writer, Activation activation) {
  switch (activation) {
    case Activation::linear:
      break;
    case Activation::sigmoid:
      writer.add("Sigmoid");
      break;
    case Activation::bipolar:
      writer.add("Mul", {{"slope", {}, View{&bipolar_slope, 1, 1}}});
      [[fallthrough]];
    case Activation::tanh:
      writer.add("Tanh");
      break;
    case Activation::relu:
      writer.add("Relu");
      break;
    case Activation::softmax:
      writer.add("Softmax");
      break;
  }
}

Shape pattern_shape(Index units, const std::optional<ImageShape>& image = {}) {
  if (!image) return {static_cast<std::int64_t>(units)};
  const Shape one = batch_of(1, *image);
  return {one.begin() + 1, one.end()};
}

void declare(onnx::ValueInfoProto& value, const std::string& name, const Shape& pattern) {
  value.set_name(name);
  auto& type = *value.mutable_type()->mutable_tensor_type();
  type.set_elem_type(onnx::TensorProto::FLOAT);
  type.mutable_shape()->add_dim()->set_dim_param("batch");
  for (const std::int64_t size : pattern) type.mutable_shape()->add_dim()->set_dim_value(size);
}

bool has_weights(const Network::Stage& stage, const Matrix& weights) {
  const View shape = stage.layer->weight_shape();
  return weights.rows() == shape.rows && weights.cols() == shape.cols &&
         weights.values().size() == shape.size();
}

}  // namespace

void export_graph(const Model& model, onnx::ModelProto& proto) {
  const auto& stages = model.network.stages();
  if (stages.empty() || !std::ranges::equal(stages, model.weights, has_weights)) {
    refuse("a model cannot be saved without weights that fit its network");
  }
  if (stages.back().image) refuse("a model cannot be saved until its last image has been flattened");
  proto.set_ir_version(ir_version);
  proto.add_opset_import()->set_version(opset);
  proto.set_producer_name("dapsim");
  onnx::GraphProto& graph = *proto.mutable_graph();
  graph.set_name(model.network.describe());

  const Shape input = pattern_shape(model.network.inputs(), model.network.input_image());
  Writer writer(graph);
  if (!model.input_scaling.empty()) {
    writer.begin("input_scaling");
    if (model.input_scaling.has_bounds()) {
      writer.add("Max", {{"low", input, model.input_scaling.low}});
      writer.add("Min", {{"high", input, model.input_scaling.high}});
    }
    writer.add("Sub", {{"offset", input, model.input_scaling.offset}});
    writer.add("Mul", {{"factor", input, model.input_scaling.factor}});
  }
  for (Index i = 0; i < stages.size(); ++i) {
    writer.begin(fmt::format("layer{}", i + 1));
    std::visit([&](const auto* layer) { write_layer(writer, *layer, model.weights[i]); },
               stages[i].layer->as_variant());
    writer.begin(fmt::format("activation{}", i + 1));
    write_activation(writer, stages[i].activation);
  }
  if (!model.target_scaling.empty()) {
    writer.begin("target_scaling");
    writer.add("Div", {column("factor", model.target_scaling.factor)});
    writer.add("Add", {column("offset", model.target_scaling.offset)});
  }
  graph.mutable_node()->rbegin()->set_output(0, "output");
  declare(*graph.add_input(), "input", input);
  declare(*graph.add_output(), "output", pattern_shape(model.network.outputs()));
}

}  // namespace dapsim::onnx_io
