// CIFAR-10's binary batches: records of a label byte and 3,072 pixel bytes, channel by channel.
// https://www.cs.toronto.edu/~kriz/cifar.html
#pragma once

#include <dapsim/io/dataset/dataset_builder.hpp>
#include <dapsim/io/file/input_file.hpp>

namespace dapsim {

bool is_cifar(InputFile& file);

/// Batches that follow each other share a buffer, so that joining them takes no more memory.
class CifarBatches {
 public:
  explicit CifarBatches(DatasetBuilder& builder);

  void add(InputFile& file);
  /// Call before a file of another kind, and at the end.
  void flush();
  /// Gives numbered classes the names in the batches.meta.txt beside the batches, if there was one.
  void name_classes(std::vector<std::string>& classes) const;

 private:
  void add_records(InputFile& file, std::span<const std::string> names);

  DatasetBuilder* builder_;
  bool trained_on_names_;
  std::vector<std::string> class_names_;
  ValueBuffer pixels_;
  std::string first_name_;  // of the batches in `pixels_`; empty if there are none
};

}  // namespace dapsim
