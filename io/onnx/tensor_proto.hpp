// The values in ONNX's tensor messages, in and out.
#pragma once

#include <filesystem>
#include <map>

#include <onnx/onnx_pb.h>

#include <dapsim/io/onnx/tensor.hpp>

namespace dapsim::onnx_io {

/// For one of ONNX's element types: float, double, float16 or bfloat16.
bool is_real_type(std::int64_t type);
std::string type_name(std::int64_t type);

/// Reads the tensors of one model. It allocates nothing for values that a file does not really hold.
class TensorReader {
 public:
  /// External data may lie in `folder` or below it.
  explicit TensorReader(std::filesystem::path folder) : folder_(std::move(folder)) {}

  /// Reals are rounded to float, and must be finite.
  Tensor read(const onnx::TensorProto& proto);
  Index values_read() const { return values_read_; }

 private:
  std::filesystem::path locate(const std::string& location) const;
  std::string external_bytes(const onnx::TensorProto& proto, Index size);

  std::filesystem::path folder_;
  std::map<std::filesystem::path, Index> bytes_taken_;
  Index values_read_ = 0;
};

/// Adds an initializer of floats: those of `values`, column by column.
void add_initializer(onnx::GraphProto& graph, const std::string& name, const Shape& shape, View values);
/// Adds an initializer that is a list of integers.
void add_initializer(onnx::GraphProto& graph, const std::string& name, const Integers& list);

}  // namespace dapsim::onnx_io
