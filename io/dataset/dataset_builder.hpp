// Joins the patterns of several files, and checks that they fit each other and the network.
#pragma once

#include <dapsim/io/dataset/column_roles.hpp>
#include <dapsim/io/dataset/feature_reader.hpp>
#include <dapsim/io/dataset/target_builder.hpp>

namespace dapsim {

/// Each format's reader gives a file's features to this, and its labels to `targets()`. Every matrix is
/// stored by rows, with one for each pattern.
class DatasetBuilder {
 public:
  explicit DatasetBuilder(const DataOptions& options)
      : options_(&options), targets_(options), reader_(options) {}

  const DataOptions& options() const { return *options_; }
  TargetBuilder& targets() { return targets_; }
  std::vector<std::string>& warnings() { return data_.warnings; }

  /// Chooses the features and labels among a table's columns.
  ColumnRoles begin_table(const TableColumns& table, const Place& file);
  /// For a table of text, after `begin_table`: what reads its features.
  FeatureReader& begin_text(const TableColumns& table, const ColumnRoles& roles);
  /// A row of that table, from 0, has a gap for its label. It is left out, unless labels are optional.
  void lacks_label(Index row, const Place& place);
  /// The features that `begin_table` chose.
  void end_table(Matrix features) { parts_.push_back(std::move(features)); }

  /// For a format that keeps its labels apart, so that --label-column would have no meaning.
  void refuse_label_column(std::string_view format, const Place& file) const;
  /// A matrix with no labels among its columns. Those that the user ignores are left out.
  void add_features(Matrix matrix, const Place& file);

  Dataset finish(const Place& first_file) &&;

 private:
  bool fits_inputs(Index features) const { return options_->features == 0 || options_->features == features; }
  void check_features(Index features, const Place& file) const;
  void check_names(const TableColumns& table, std::span<const Index> features, const Place& file);
  void check_fit(Index outputs, const Place& file) const;

  const DataOptions* options_;
  TargetBuilder targets_;
  FeatureReader reader_;
  std::vector<Index> unlabelled_;  // rows, counted through all the files
  std::vector<Matrix> parts_;      // each file's features
  std::vector<std::string> feature_names_;
  Dataset data_;
};

Matrix select_columns(const Matrix& matrix, std::span<const Index> columns);

}  // namespace dapsim
