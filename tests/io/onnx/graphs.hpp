// Small ONNX models written as text, and ways to read and run them.
#pragma once

#include <cstring>

#include <fmt/format.h>
#include <gmock/gmock.h>
#include <onnx/defs/parser.h>

#include <dapsim/io/model_file.hpp>
#include <dapsim/simulator/machine_file.hpp>

#include "support/files.hpp"

namespace dapsim::test {

/// `body` is in ONNX's text syntax. It takes x, of the type `input`, and gives y.
inline onnx::ModelProto graph(std::string_view input, std::string_view body, int opset = 15) {
  const std::string text =
      fmt::format(R"(<ir_version: 8, opset_import: ["" : {}]> net ({} x) => (float[N, M] y) {{ {} }})", opset,
                  input, body);
  onnx::ModelProto proto;
  const auto status = onnx::OnnxParser::Parse(proto, text.c_str());
  if (!status.IsOK()) throw std::logic_error(status.ErrorMessage());
  return proto;
}

/// A Constant node, for a graph's body.
inline std::string constant(std::string_view name, std::string_view type, std::string_view values) {
  return fmt::format("{} = Constant <value = {} {{{}}}> ()\n", name, type, values);
}

template <class Message>
Message parsed(const std::filesystem::path& path) {
  Message message;
  if (!message.ParseFromString(contents(path))) throw std::logic_error("cannot parse " + path.string());
  return message;
}

inline std::vector<float> floats(const onnx::TensorProto& tensor) {
  if (!tensor.has_raw_data()) return {tensor.float_data().begin(), tensor.float_data().end()};
  std::vector<float> values(tensor.raw_data().size() / sizeof(float));
  std::memcpy(values.data(), tensor.raw_data().data(), values.size() * sizeof(float));
  return values;
}

inline SavedModel load(const onnx::ModelProto& proto) {
  return read_model(TempFolder().write("net.onnx", proto.SerializeAsString()));
}

/// The message that refuses the file, which must begin with its name.
inline std::string refusal(const std::filesystem::path& path) {
  try {
    read_model(path);
  } catch (const InputError& error) {
    EXPECT_THAT(error.what(), testing::StartsWith(path.string() + ": "));
    return error.what();
  }
  return "accepted";
}

inline std::string refusal(const onnx::ModelProto& proto) {
  return refusal(TempFolder().write("net.onnx", proto.SerializeAsString()));
}

/// In float32. Both lists hold one pattern after another, as ONNX's tensors do.
inline std::vector<float> outputs(const Model& model, const std::vector<float>& inputs) {
  Emulator emulator(load_machine(), {.format = Format::float32, .threads = 1});
  const Index size = model.network.inputs();
  const Matrix result(predict(emulator, model, View{inputs.data(), size, inputs.size() / size, 1, size}),
                      Order::by_columns);
  return {result.values().begin(), result.values().end()};
}

inline auto are_near(const std::vector<float>& expected, float tolerance = 1e-5F) {
  return testing::Pointwise(testing::FloatNear(tolerance), expected);
}

}  // namespace dapsim::test
