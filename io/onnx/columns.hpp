// The columns of a model's training table, among its metadata.
#pragma once

#include <onnx/onnx_pb.h>

#include <dapsim/mlp/data/columns.hpp>

namespace dapsim::onnx_io {

void write_columns(const Columns& columns, onnx::ModelProto& proto);
/// Empty if the file has none.
Columns read_columns(const onnx::ModelProto& proto, Index inputs);

}  // namespace dapsim::onnx_io
