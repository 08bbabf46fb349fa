#include <dapsim/io/dataset/dataset_builder.hpp>

#include <algorithm>

#include <fmt/format.h>

#include <dapsim/io/dataset/column_match.hpp>
#include <dapsim/io/dataset/encoding.hpp>
#include <dapsim/io/text/text.hpp>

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

/// Why the inputs are not as many as the columns, as a sentence to follow another.
std::string explain_inputs(const Columns& columns) {
  const TableColumns table{.count = columns.roles.size(), .names = columns.names};
  std::string text;
  const std::vector<Index> features = columns.with(Role::feature);
  if (!columns.categories.empty()) {
    const auto most = std::ranges::max_element(columns.categories, {}, &std::vector<std::string>::size);
    text = fmt::format(". A column of text takes an input for each of its values, so {} takes {}",
                       table.describe(features[static_cast<Index>(most - columns.categories.begin())]),
                       most->size());
  }
  const std::size_t left_out = columns.with(Role::numbering).size() + columns.with(Role::distinct).size();
  if (left_out > 0)
    text +=
        fmt::format(". Row numbers and names take none, which leaves out {}", counted(left_out, "column"));
  return text;
}

}  // namespace

ColumnRoles DatasetBuilder::begin_table(const TableColumns& table, const Place& file) {
  ColumnRoles roles = match_roles(table, *options_, file);
  check_features(roles.features.size(), file);
  check_names(table, roles.features, file);
  if (data_.columns.empty())
    data_.columns = options_->trained.empty() ? remember(table, roles) : options_->trained;
  return roles;
}

FeatureReader& DatasetBuilder::begin_text(const TableColumns& table, const ColumnRoles& roles) {
  reader_.begin(table, roles.features, roles.categorical);
  return reader_;
}

void DatasetBuilder::lacks_label(Index row, const Place& place) {
  if (!options_->labels_optional) {
    for (const Matrix& part : parts_) row += part.rows();
    unlabelled_.push_back(row);
  } else if (targets_.give_up()) {
    data_.warnings.push_back(place.text() + ": the label is missing, so the predictions are not scored");
  }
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
  const Index text_tables = reader_.first_rows().size();
  if (text_tables < parts_.size() && (reader_.has_text() || !options_->trained.categories.empty()))
    first_file.fail("some features are categories, so every file must be a table of text");
  if (text_tables == 0) {
    data_.inputs = stack(std::move(parts_)).into_transpose();
  } else {
    encode_features(reader_, stack(std::move(parts_)), unlabelled_, *options_, first_file, data_);
  }
  std::move(targets_).finish(data_, [&](Index outputs) { check_fit(outputs, first_file); });
  remove_skipped_targets(unlabelled_, data_);
  return std::move(data_);
}

// Before any label is read: a wrong width would otherwise be reported as a strange label.
void DatasetBuilder::check_features(Index features, const Place& file) const {
  if (!parts_.empty() && features != parts_.front().cols()) {
    file.fail(fmt::format("it has {}, but the files before it have {}", counted(features, "feature"),
                          parts_.front().cols()));
  }
  const Index wanted = options_->feature_columns();
  if (options_->network_is_trained() && wanted != 0 && features != wanted) {
    file.fail(fmt::format("it has {}, but the network {}; check --label-column and --ignore-column",
                          counted(features, "feature"),
                          options_->trained.categories.empty() ? "has " + counted(wanted, "input")
                                                               : fmt::format("was trained on {}", wanted)));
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
      "it has {} and {}, but the network has {}; --net {}:{} would fit, or check --label-column and {}{}",
      counted(features, data_.columns.categories.empty() ? "feature" : "input"), labels,
      fits_inputs(features) ? counted(options_->outputs, "output") : counted(options_->features, "input"),
      start, std::max<Index>(outputs, 1), fits_inputs(features) ? "--task" : "--ignore-column",
      fits_inputs(features) ? "" : explain_inputs(data_.columns)));
}

Matrix select_columns(const Matrix& matrix, std::span<const Index> columns) {
  Matrix selected = Matrix::unfilled(matrix.rows(), columns.size());
  for (Index row = 0; row < matrix.rows(); ++row) {
    for (Index i = 0; i < columns.size(); ++i) selected(row, i) = matrix(row, columns[i]);
  }
  return selected;
}

}  // namespace dapsim
