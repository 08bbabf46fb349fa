#include <dapsim/io/dataset_file.hpp>

#include <dapsim/io/array/array_file.hpp>
#include <dapsim/io/dataset/arrays.hpp>
#include <dapsim/io/dataset/cifar.hpp>
#include <dapsim/io/dataset/fann.hpp>
#include <dapsim/io/dataset/table.hpp>
#include <dapsim/simulator/error.hpp>

namespace dapsim {

Dataset read_dataset(std::span<const std::filesystem::path> files, const DataOptions& options) {
  if (files.empty()) throw InputError("no data file was given");
  DatasetBuilder builder(options);
  ArrayPairs arrays(builder);
  CifarBatches batches(builder);
  for (const std::filesystem::path& path : files) {
    InputFile file(path);
    if (is_cifar(file)) {
      arrays.flush();
      batches.add(file);
      continue;
    }
    batches.flush();
    if (std::optional<Array> array = read_if_array(file)) {
      arrays.add(std::move(*array), file.whole());
      continue;
    }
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

}  // namespace dapsim
