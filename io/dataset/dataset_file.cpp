#include <dapsim/io/dataset_file.hpp>

#include <algorithm>
#include <utility>

#include <fmt/format.h>

#include <dapsim/io/array/array_file.hpp>
#include <dapsim/io/dataset/arrays.hpp>
#include <dapsim/io/dataset/cifar.hpp>
#include <dapsim/io/dataset/fann.hpp>
#include <dapsim/io/dataset/table.hpp>
#include <dapsim/io/file/file_kind.hpp>
#include <dapsim/io/table/fields.hpp>
#include <dapsim/simulator/base/error.hpp>

namespace dapsim {
namespace {

bool is_one_column(InputFile& file) {
  constexpr Index sample_lines = 20;
  const std::vector<std::string_view> lines = file.peek_lines(sample_lines);
  FieldSplitter splitter(choose_separator(lines));
  return !lines.empty() && std::ranges::all_of(lines, [&](std::string_view line) {
    return splitter.split(line) && splitter.fields().size() == 1;
  });
}

/// Only an array may have its labels in a file of their own, which must be an array too.
[[noreturn]] void refuse_labels(const InputFile& file, const std::filesystem::path& features,
                                bool both_text) {
  file.whole().fail(fmt::format("it has one column, and so no features; if it holds the labels of {}, {}",
                                features.native(),
                                both_text ? "join the two side by side in one table, as 'paste -d,' does"
                                          : "save both as .npy, or both in one table"));
}

}  // namespace

Dataset read_dataset(std::span<const std::filesystem::path> files, const DataOptions& options) {
  if (files.empty()) throw InputError("no data file was given");
  DatasetBuilder builder(options);
  ArrayPairs arrays(builder);
  CifarBatches batches(builder);
  const bool needs_labels = !options.labels_optional && !asks_for_no_labels(options);
  bool after_text = false;
  for (Index i = 0; i < files.size(); ++i) {
    const std::filesystem::path& path = files[i];
    const bool follows_text = std::exchange(after_text, false);
    InputFile file = open_as(Content::data_set, path);
    if (is_cifar(file)) {
      arrays.flush();
      batches.add(file);
      continue;
    }
    batches.flush();
    if (std::optional<Array> array = read_if_array(file)) {
      if (needs_labels && follows_text && i + 1 == files.size() && array->values.cols() == 1)
        refuse_labels(file, files[i - 1], false);
      arrays.add(std::move(*array), file.whole());
      continue;
    }
    if (needs_labels && i > 0 && is_one_column(file)) refuse_labels(file, files[i - 1], follows_text);
    after_text = true;
    arrays.flush();
    is_fann(file) ? add_fann(file, builder) : add_table(file, builder);
  }
  arrays.flush();
  batches.flush();

  Dataset data = std::move(builder).finish({.file = files.front().native()});
  // Only now, so that the classes keep the order of their numbers.
  if (options.classes.empty()) batches.name_classes(data.classes);
  return data;
}

DataOptions suiting(const Network& network, DataOptions options) {
  options.features = network.inputs();
  options.outputs = network.outputs();
  options.image = network.input_image();
  return options;
}

DataOptions suiting(const Model& model, DataOptions options) {
  options = suiting(model.network, std::move(options));
  options.classes = model.classes;
  options.trained = model.columns;
  return options;
}

}  // namespace dapsim
