// A checkpoint in an ONNX file: its numbers among the metadata, and its matrices in `training_info`.
#pragma once

#include <dapsim/io/onnx/tensor_proto.hpp>
#include <dapsim/mlp/training.hpp>

namespace dapsim::onnx_io {

void write_checkpoint(const Checkpoint& checkpoint, const Model& model, onnx::ModelProto& proto);
/// Throws InputError if the file has one that is incomplete, or that does not fit `model`.
std::optional<Checkpoint> read_checkpoint(const onnx::ModelProto& proto, const Model& model,
                                          TensorReader& tensors, Index version);

}  // namespace dapsim::onnx_io
