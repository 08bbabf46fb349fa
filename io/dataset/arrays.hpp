// Data sets from arrays, each of which may be features, the labels of the one before, or a table of both.
#pragma once

#include <dapsim/io/array/array.hpp>
#include <dapsim/io/dataset/dataset_builder.hpp>

namespace dapsim {

/// Holds each array back until the next file shows whether it has the labels.
class ArrayPairs {
 public:
  explicit ArrayPairs(DatasetBuilder& builder) : builder_(&builder) {}

  void add(Array array, const Place& file);
  /// Call before a file of another kind, and at the end.
  void flush();

 private:
  DatasetBuilder* builder_;
  std::optional<Array> waiting_;
  std::string waiting_name_;
};

}  // namespace dapsim
