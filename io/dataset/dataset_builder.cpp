#include <dapsim/io/dataset/dataset_builder.hpp>

#include <algorithm>

#include <fmt/format.h>

#include <dapsim/io/dataset/column_match.hpp>
#include <dapsim/io/text.hpp>

namespace dapsim {
namespace {

Matrix stack(std::vector<Matrix> parts) {
  if (parts.size() == 1) return std::move(parts.front());
  Index rows = 0;
  for (const Matrix& part : parts) rows += part.rows();
  Matrix whole = Matrix::unfilled(rows, parts.front().cols());
  float* next = whole.values().data();
  for (Matrix& part : parts) {
    next = std::ranges::copy(part.values(), next).out;
    part = {};
  }
  return whole;
}

}  // namespace

ColumnRoles DatasetBuilder::begin_table(const TableColumns& table, const Place& file) {
  ColumnRoles roles = match_roles(table, *options_, file);
  check_features(roles.features.size(), file);
  check_names(table, roles.features, file);
  if (data_.columns.empty()) data_.columns = remember(table, roles);
  return roles;
}

void DatasetBuilder::refuse_label_column(std::string_view format, const Place& file) const {
  if (options_->label_column.empty() || asks_for_no_labels(*options_)) return;
  file.fail(
      fmt::format("it is in {}'s format, which says where its labels are; leave out --label-column", format));
}

void DatasetBuilder::add_features(Matrix matrix, const Place& file) {
  const DataOptions all{.label_column = "none", .ignore_columns = options_->ignore_columns};
  const ColumnRoles roles = assign_roles({.count = matrix.cols()}, all, file);
  check_features(roles.features.size(), file);
  parts_.push_back(roles.features.size() == matrix.cols() ? std::move(matrix)
                                                          : select_columns(matrix, roles.features));
}

Dataset DatasetBuilder::finish(const Place& first_file) && {
  data_.inputs = stack(std::move(parts_)).into_transpose();
  std::move(targets_).finish(data_, [&](Index outputs) { check_fit(outputs, first_file); });
  return std::move(data_);
}

// Before any label is read: a wrong width would otherwise be reported as a strange label.
void DatasetBuilder::check_features(Index features, const Place& file) const {
  if (!parts_.empty() && features != parts_.front().cols()) {
    file.fail(fmt::format("it has {}, but the files before it have {}", counted(features, "feature"),
                          parts_.front().cols()));
  }
  const bool network_is_trained = options_->labels_optional || !options_->classes.empty();
  if (network_is_trained && !fits_inputs(features)) {
    file.fail(fmt::format("it has {}, but the network has {}; check --label-column and --ignore-column",
                          counted(features, "feature"), counted(options_->features, "input")));
  }
}

// Files with the same columns in another order must not be joined.
void DatasetBuilder::check_names(const TableColumns& table, std::span<const Index> features,
                                 const Place& file) {
  if (table.names.empty()) return;
  for (Index i = 0; i < features.size(); ++i) {
    const std::string& name = table.names[features[i]];
    if (i == feature_names_.size()) feature_names_.push_back(name);
    if (lower_case(name) == lower_case(feature_names_[i])) continue;
    file.fail(fmt::format("{} is {} in the files before it", table.describe(features[i]),
                          excerpt(feature_names_[i])));
  }
}

void DatasetBuilder::check_fit(Index outputs, const Place& file) const {
  const Index features = data_.inputs.rows();
  const bool fits_outputs = options_->outputs == 0 || outputs == 0 || options_->outputs == outputs;
  if (fits_inputs(features) && fits_outputs) return;
  const std::string labels =
      data_.classes.empty()
          ? counted(outputs, "regression target")
          : fmt::format("{} ({})", counted(data_.classes.size(), "class"), excerpts(data_.classes));
  const std::string start = fits_inputs(features) && options_->image ? "..." : fmt::format("{}:32", features);
  file.fail(fmt::format(
      "it has {} and {}, but the network has {}; --net {}:{} would fit, or check --label-column and {}",
      counted(features, "feature"), labels,
      fits_inputs(features) ? counted(options_->outputs, "output") : counted(options_->features, "input"),
      start, std::max<Index>(outputs, 1), fits_inputs(features) ? "--task" : "--ignore-column"));
}

Matrix select_columns(const Matrix& matrix, std::span<const Index> columns) {
  Matrix selected = Matrix::unfilled(matrix.rows(), columns.size());
  for (Index row = 0; row < matrix.rows(); ++row) {
    for (Index i = 0; i < columns.size(); ++i) selected(row, i) = matrix(row, columns[i]);
  }
  return selected;
}

}  // namespace dapsim
