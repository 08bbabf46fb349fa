#include <dapsim/io/dataset/arrays.hpp>

#include <utility>

#include <fmt/format.h>

#include <dapsim/io/array/image_order.hpp>
#include <dapsim/io/text/text.hpp>

namespace dapsim {
namespace {

// Two tables of one width are more patterns, unless the network needs every column of the first.
bool are_labels_for(const Array& next, const Array& features, const DataOptions& options) {
  if (next.shape.size() > 2) return false;
  if (features.shape.size() > 2 || next.values.cols() != features.values.cols()) return true;
  if (options.labels_optional || asks_for_no_labels(options)) return false;
  return features.values.cols() == 1 || features.values.cols() == options.features;
}

void add_labels(const Matrix& labels, LabelStyle style, const Place& file, TargetBuilder& targets) {
  targets.begin_file(labels.cols(), style, file);
  for (Index row = 0; row < labels.rows() && labels.cols() != 0; ++row) {
    targets.add(labels.values().subspan(row * labels.cols(), labels.cols()),
                {.file = file.file, .row = row + 1});
  }
}

void add_pair(Array features, const Place& features_file, const Matrix& labels, const Place& labels_file,
              DatasetBuilder& builder) {
  if (labels.rows() != features.values.rows()) {
    const bool transposed = labels.rows() == features.shape.back() || labels.cols() == features.values.rows();
    labels_file.fail(
        fmt::format("it has labels for {}, but {} has {}{}", counted(labels.rows(), "pattern"),
                    features_file.file, features.values.rows(),
                    transposed ? "; transpose the array whose first axis is not the patterns" : ""));
  }
  if (features.shape.size() == 1 && labels.cols() > 1 && builder.options().features != 1)
    features_file.fail("it looks like labels; give the file of features first and its labels second");
  builder.add_features(std::move(features.values), features_file);
  add_labels(labels, labels.cols() == 1 ? LabelStyle::columns : LabelStyle::outputs, labels_file,
             builder.targets());
}

void add_alone(Array array, const Place& file, DatasetBuilder& builder) {
  const DataOptions& options = builder.options();
  const bool is_table =
      array.shape.size() == 2 && (array.values.cols() != options.features || !options.label_column.empty());
  if (is_table) {
    const ColumnRoles roles = builder.begin_table({.count = array.values.cols()}, file);
    add_labels(select_columns(array.values, roles.labels), LabelStyle::columns, file, builder.targets());
    builder.end_table(select_columns(array.values, roles.features));
    return;
  }
  if (!options.labels_optional && !asks_for_no_labels(options))
    file.fail("it has no labels; give the file of features first and its IDX or .npy file of labels second");
  builder.add_features(std::move(array.values), file);
  builder.targets().begin_file(0, LabelStyle::columns, file);
}

}  // namespace

void ArrayPairs::add(Array array, const Place& file) {
  const DataOptions& options = builder_->options();
  if (options.image) put_channels_first(array, *options.image, file);
  if (waiting_ && are_labels_for(array, *waiting_, options)) {
    add_pair(std::move(*waiting_), {.file = waiting_name_}, array.values, file, *builder_);
    waiting_.reset();
    return;
  }
  flush();
  waiting_ = std::move(array);
  waiting_name_ = file.file;
}

void ArrayPairs::flush() {
  if (waiting_) add_alone(std::move(*waiting_), {.file = waiting_name_}, *builder_);
  waiting_.reset();
}

}  // namespace dapsim
