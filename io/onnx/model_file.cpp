#include <dapsim/io/model_file.hpp>

#include <algorithm>
#include <ostream>

#include <dapsim/io/file/output_file.hpp>
#include <dapsim/io/file/place.hpp>
#include <dapsim/io/onnx/checkpoint.hpp>
#include <dapsim/io/onnx/columns.hpp>
#include <dapsim/io/onnx/export.hpp>
#include <dapsim/io/onnx/import.hpp>
#include <dapsim/io/onnx/metadata.hpp>
#include <dapsim/io/onnx/parse.hpp>

namespace dapsim {
namespace onnx_io {
namespace {

/// Raised only when an older release would misread a file. Every earlier version stays readable.
constexpr Index format_version = 2;

/// 0 for another program's file.
Index version_of(const onnx::ModelProto& proto) {
  if (!find_entry(proto, "format_version")) {
    // The version is written last, and a file that is cut between two entries is still a valid message.
    if (proto.producer_name() == "dapsim") refuse("its format version is missing, so it may be cut short");
    return 0;
  }
  const auto version = read_entry<Index>(proto, "format_version");
  if (version == 0) refuse("its format version cannot be 0");
  if (version > format_version) {
    refuse("a newer dapsim wrote it, in format {}; this one reads up to format {}, so upgrade it", version,
           format_version);
  }
  return version;
}

void check_class_count(Index classes, Index outputs) {
  if (classes != outputs && (classes != 2 || outputs != 1)) {
    refuse("the model names {} but has {}", counted(classes, "class"), counted(outputs, "output"));
  }
}

SavedModel from_proto(const onnx::ModelProto& proto, const std::filesystem::path& folder) {
  const Index version = version_of(proto);
  const bool ours = version > 0;
  TensorReader tensors(folder);
  SavedModel saved{import_graph(proto, tensors, ours), {}};
  if (const auto classes = find_entry(proto, "classes")) {
    check_class_count(static_cast<Index>(std::ranges::count(*classes, ',')) + 1,
                      saved.model.network.outputs());
    saved.model.classes = split_names(*classes);
  }
  saved.model.columns = read_columns(proto, saved.model.network.inputs());
  if (version == 1) saved.model.summation = Summation::single;
  if (find_entry(proto, "sum")) saved.model.summation = read_entry<Summation>(proto, "sum");
  if (ours) saved.checkpoint = read_checkpoint(proto, saved.model, tensors, version);
  return saved;
}

onnx::ModelProto to_proto(const Model& model, const Checkpoint* checkpoint) {
  onnx::ModelProto proto;
  export_graph(model, proto);
  if (!model.classes.empty()) {
    check_class_count(model.classes.size(), model.network.outputs());
    add_entry(proto, "classes", join_names(model.classes));
  }
  write_columns(model.columns, proto);
  if (model.summation) write_entry(proto, "sum", *model.summation);
  if (checkpoint != nullptr) write_checkpoint(*checkpoint, model, proto);
  write_entry(proto, "format_version", format_version);
  return proto;
}

}  // namespace
}  // namespace onnx_io

SavedModel read_model(const std::filesystem::path& path) {
  google::protobuf::Arena arena;
  const onnx::ModelProto& proto = onnx_io::parse_model(path, arena);
  try {
    return onnx_io::from_proto(proto, std::filesystem::absolute(path).parent_path());
  } catch (const InputError& error) {
    Place{path.native()}.fail(error.what());
  }
}

void write_model(const std::filesystem::path& path, const Model& model, const Checkpoint* checkpoint) {
  const onnx::ModelProto proto = onnx_io::to_proto(model, checkpoint);
  if (proto.ByteSizeLong() > onnx_io::max_model_bytes) {
    throw RunError(fmt::format("{}: the model is larger than ONNX's limit of 2 GiB", path.string()));
  }
  write_file(path, [&](std::ostream& out) {
    if (!proto.SerializeToOstream(&out)) out.setstate(std::ios::badbit);
  });
}

}  // namespace dapsim
