// Models in ONNX files: our own, and the MLPs that other programs export. See docs/reference/models.md.
#pragma once

#include <filesystem>
#include <optional>

#include <dapsim/mlp/training.hpp>

namespace dapsim {

struct SavedModel {
  Model model;
  std::optional<Checkpoint> checkpoint;  ///< only in a file that was written with one
};

/// Throws InputError, with the file's name, if the file is malformed or holds anything that dapsim could not
/// compute as ONNX defines it. The model takes each pattern flattened in row-major order.
SavedModel read_model(const std::filesystem::path& path);

/// The same model and checkpoint always give the same bytes. `checkpoint` may be null.
void write_model(const std::filesystem::path& path, const Model& model, const Checkpoint* checkpoint);

}  // namespace dapsim
