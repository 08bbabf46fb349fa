#include <dapsim/io/dataset_file.hpp>

#include <algorithm>

#include <fmt/core.h>

#include <dapsim/io/array/idx.hpp>
#include <dapsim/io/array/image_order.hpp>
#include <dapsim/io/array/matrix_market.hpp>
#include <dapsim/io/array/npy.hpp>
#include <dapsim/io/dataset/cifar.hpp>
#include <dapsim/io/dataset/column_match.hpp>
#include <dapsim/io/dataset/fann.hpp>
#include <dapsim/io/dataset/lost_digits.hpp>
#include <dapsim/io/dataset/target_builder.hpp>
#include <dapsim/io/number.hpp>
#include <dapsim/io/table/table_reader.hpp>
#include <dapsim/simulator/error.hpp>

namespace dapsim {
namespace {

struct ArrayFile {
  std::string name;
  Array array;
};

// CIFAR-10 files that follow each other share a buffer, so that joining them takes no more memory.
struct Batches {
  std::string first_name;
  ValueBuffer pixels{};
};

std::optional<Array> read_if_array(InputFile& file) {
  if (is_npy(file)) return read_npy(file);
  if (is_idx(file)) return read_idx(file);
  if (!is_matrix_market(file)) return std::nullopt;
  const Matrix matrix = read_matrix_market(file);
  return Array{.values = Matrix(matrix.view()), .shape = {matrix.rows(), matrix.cols()}};
}

Matrix select_columns(const Matrix& matrix, std::span<const Index> columns) {
  Matrix selected = Matrix::unfilled(matrix.rows(), columns.size());
  for (Index row = 0; row < matrix.rows(); ++row) {
    for (Index i = 0; i < columns.size(); ++i) selected(row, i) = matrix(row, columns[i]);
  }
  return selected;
}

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

class DatasetReader {
 public:
  explicit DatasetReader(const DataOptions& options) : options_(&options), targets_(options) {
    // Whether a copy of CIFAR-10 has the names of its classes depends on where it came from.
    if (options.features == cifar_features && options.classes.size() == cifar_classes && trained_on_names())
      targets_.accept_positions();
  }

  void read(const std::filesystem::path& path) {
    InputFile file(path);
    if (is_cifar(file)) {
      add_waiting_array();
      add_batch(file, cifar_class_names(path));
      return;
    }
    add_waiting_batches();
    if (std::optional<Array> array = read_if_array(file)) {
      if (options_->image) put_channels_first(*array, *options_->image, Place{.file = file.name()});
      add_array({.name = file.name(), .array = std::move(*array)});
      return;
    }
    add_waiting_array();
    if (is_fann(file)) {
      add_fann(file);
    } else {
      add_table(file);
    }
  }

  Dataset finish(const Place& first_file) && {
    add_waiting_array();
    add_waiting_batches();
    Dataset data;
    data.columns = std::move(columns_);
    data.warnings = std::move(warnings_);
    data.inputs = stack(std::move(parts_)).into_transpose();
    std::move(targets_).finish(data, [&](Index outputs) { check_fit(data, outputs, first_file); });
    if (options_->classes.empty()) name_classes(data.classes);
    return data;
  }

 private:
  bool network_is_trained() const { return options_->labels_optional || !options_->classes.empty(); }
  bool fits_inputs(Index features) const { return options_->features == 0 || options_->features == features; }
  bool told_no_labels() const { return lower_case(options_->label_column) == "none"; }
  bool trained_on_names() const {
    return !options_->classes.empty() && std::ranges::none_of(options_->classes, [](const std::string& name) {
      return parse_number(name).has_value();
    });
  }

  // Before any label is read: a wrong width would otherwise be reported as a strange label.
  void check_features(Index features, const Place& file) const {
    if (!parts_.empty() && features != parts_.front().cols()) {
      file.fail(fmt::format("it has {}, but the files before it have {}", counted(features, "feature"),
                            parts_.front().cols()));
    }
    if (network_is_trained() && !fits_inputs(features)) {
      file.fail(fmt::format("it has {}, but the network has {}; check --label-column and --ignore-column",
                            counted(features, "feature"), counted(options_->features, "input")));
    }
  }

  void check_fit(const Dataset& data, Index outputs, const Place& file) const {
    const Index features = data.inputs.rows();
    const bool fits_outputs = options_->outputs == 0 || outputs == 0 || options_->outputs == outputs;
    if (fits_inputs(features) && fits_outputs) return;
    const std::string labels =
        data.classes.empty()
            ? counted(outputs, "regression target")
            : fmt::format("{} ({})", counted(data.classes.size(), "class"), excerpts(data.classes));
    const std::string start =
        fits_inputs(features) && options_->image ? "..." : fmt::format("{}:32", features);
    file.fail(fmt::format(
        "it has {} and {}, but the network has {}; --net {}:{} would fit, or check --label-column and {}",
        counted(features, "feature"), labels,
        fits_inputs(features) ? counted(options_->outputs, "output") : counted(options_->features, "input"),
        start, std::max<Index>(outputs, 1), fits_inputs(features) ? "--task" : "--ignore-column"));
  }

  // Files with the same columns in another order must not be joined.
  void check_names(const TableColumns& columns, std::span<const Index> features, const Place& file) {
    if (columns.names.empty()) return;
    for (Index i = 0; i < features.size(); ++i) {
      const std::string& name = columns.names[features[i]];
      if (i == feature_names_.size()) feature_names_.push_back(name);
      if (lower_case(name) == lower_case(feature_names_[i])) continue;
      file.fail(fmt::format("{} is {} in the files before it", columns.describe(features[i]),
                            excerpt(feature_names_[i])));
    }
  }

  ColumnRoles roles_in(const TableColumns& table, const Place& file) {
    ColumnRoles roles = match_roles(table, *options_, file);
    check_features(roles.features.size(), file);
    check_names(table, roles.features, file);
    if (columns_.empty()) columns_ = remember(table, roles);
    return roles;
  }

  void add_table(InputFile& file) {
    const Place whole = file.place();
    TableReader table(file);
    const ColumnRoles roles = roles_in(table.columns(), whole);
    targets_.begin_file(roles.labels.size(), LabelStyle::columns, whole);

    ValueBuffer features;
    LostDigits lost;
    std::vector<float> labels(roles.labels.size());
    while (table.next()) {
      const std::span<float> values = features.extend(roles.features.size(), table.place());
      table.read_all(roles.features, values);
      lost.see(table, roles.features, values);
      if (labels.size() == 1) {
        const bool is_number = table.read(roles.labels[0], labels[0]);
        targets_.add(table.text(roles.labels[0]), is_number ? std::optional(labels[0]) : std::nullopt,
                     table.place());
      } else if (!labels.empty()) {
        table.read_all(roles.labels, labels);
        targets_.add(labels, table.place());
      }
    }
    lost.report(table.columns(), whole, warnings_);
    parts_.push_back(std::move(features).into_matrix(roles.features.size()));
  }

  void refuse_label_column(std::string_view format, const Place& file) const {
    if (options_->label_column.empty() || told_no_labels()) return;
    file.fail(fmt::format("it is in {}'s format, which says where its labels are; leave out --label-column",
                          format));
  }

  void add_fann(InputFile& file) {
    const Place whole = file.place();
    refuse_label_column("FANN", whole);
    add_features(read_fann(file, targets_), whole);
  }

  void add_batch(InputFile& file, const std::vector<std::string>& names) {
    const Place whole = file.place();
    refuse_label_column("CIFAR-10", whole);
    if (const ImageShape wanted = options_->image.value_or(cifar_image); wanted != cifar_image) {
      whole.fail(
          fmt::format("its images are {}, but the network takes {}", cifar_image.text(), wanted.text()));
    }
    if (class_names_.empty()) class_names_ = names;
    if (!names.empty() && names != class_names_)
      whole.fail("the batches.meta.txt beside it differs from that of the files before it");
    if (!batches_) batches_ = Batches{.first_name = file.name()};
    read_cifar(file, trained_on_names() ? names : std::span<const std::string>{}, batches_->pixels, targets_);
  }

  void add_waiting_batches() {
    if (!batches_) return;
    add_features(std::move(batches_->pixels).into_matrix(cifar_features),
                 Place{.file = batches_->first_name});
    batches_.reset();
  }

  // Only at the end, so that the classes keep the order of their numbers.
  void name_classes(std::vector<std::string>& classes) const {
    for (std::string& name : classes) {
      const std::optional<Index> label = parse_count(name);
      if (label && *label < class_names_.size()) name = class_names_[*label];
    }
  }

  void add_features(Matrix matrix, const Place& file) {
    const DataOptions all{.label_column = "none", .ignore_columns = options_->ignore_columns};
    const ColumnRoles roles = assign_roles({.count = matrix.cols()}, all, file);
    check_features(roles.features.size(), file);
    parts_.push_back(roles.features.size() == matrix.cols() ? std::move(matrix)
                                                            : select_columns(matrix, roles.features));
  }

  void add_labels(const Matrix& labels, LabelStyle style, std::string_view file) {
    targets_.begin_file(labels.cols(), style, Place{.file = file});
    for (Index row = 0; row < labels.rows() && labels.cols() != 0; ++row) {
      targets_.add(labels.values().subspan(row * labels.cols(), labels.cols()),
                   {.file = file, .row = row + 1});
    }
  }

  // Two tables of one width are more patterns, unless the network needs every column of the first.
  bool are_labels_for(const Array& next, const Array& features) const {
    if (next.shape.size() > 2) return false;
    if (features.shape.size() > 2 || next.values.cols() != features.values.cols()) return true;
    if (options_->labels_optional || told_no_labels()) return false;
    return features.values.cols() == 1 || features.values.cols() == options_->features;
  }

  void add_array(ArrayFile next) {
    if (!waiting_ || !are_labels_for(next.array, waiting_->array)) {
      add_waiting_array();
      waiting_ = std::move(next);
      return;
    }
    ArrayFile features = std::move(*waiting_);
    waiting_.reset();
    const Matrix& labels = next.array.values;
    if (labels.rows() != features.array.values.rows()) {
      Place{.file = next.name}.fail(fmt::format("it has labels for {}, but {} has {}",
                                                counted(labels.rows(), "pattern"), features.name,
                                                features.array.values.rows()));
    }
    if (features.array.shape.size() == 1 && labels.cols() > 1 && options_->features != 1) {
      Place{.file = features.name}.fail(
          "it looks like labels; give the file of features first and its labels second");
    }
    add_features(std::move(features.array.values), Place{.file = features.name});
    add_labels(labels, labels.cols() == 1 ? LabelStyle::columns : LabelStyle::outputs, next.name);
  }

  // An array that no file of labels followed.
  void add_waiting_array() {
    if (!waiting_) return;
    auto [name, array] = std::move(*waiting_);
    waiting_.reset();
    const Place file{.file = name};
    const bool is_table = array.shape.size() == 2 &&
                          (array.values.cols() != options_->features || !options_->label_column.empty());
    if (is_table) {
      const ColumnRoles roles = roles_in({.count = array.values.cols()}, file);
      add_labels(select_columns(array.values, roles.labels), LabelStyle::columns, name);
      parts_.push_back(select_columns(array.values, roles.features));
      return;
    }
    if (!options_->labels_optional && !told_no_labels()) {
      file.fail(
          "it has no labels; give the file of features first and its IDX or .npy file of labels second");
    }
    add_features(std::move(array.values), file);
    targets_.begin_file(0, LabelStyle::columns, file);
  }

  const DataOptions* options_;
  TargetBuilder targets_;
  std::vector<Matrix> parts_;  // each file's features, a row for each pattern
  std::vector<std::string> feature_names_;
  Columns columns_;
  std::vector<std::string> warnings_;
  std::optional<ArrayFile> waiting_;  // until the next file shows whether it holds the labels
  std::optional<Batches> batches_;
  std::vector<std::string> class_names_;  // of CIFAR-10's labels
};

}  // namespace

Dataset read_dataset(std::span<const std::filesystem::path> files, const DataOptions& options) {
  if (files.empty()) throw InputError("no data file was given");
  DatasetReader reader(options);
  for (const std::filesystem::path& path : files) reader.read(path);
  return std::move(reader).finish(Place{.file = files.front().native()});
}

}  // namespace dapsim
