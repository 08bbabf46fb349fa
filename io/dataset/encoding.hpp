// Turns the features that were read into a network's inputs: one for a number, and one for each category.
#pragma once

#include <dapsim/io/dataset/feature_reader.hpp>
#include <dapsim/mlp/data/dataset.hpp>

namespace dapsim {

/// `values` has a row for each row of the tables. `unlabelled` are those, in order, that lack a label and so
/// are no patterns. Sets the inputs of `data` and the rows that it skips, and completes its columns.
void encode_features(const FeatureReader& reader, Matrix values, std::span<const Index> unlabelled,
                     const DataOptions& options, const Place& file, Dataset& data);

/// Takes out the targets of the rows that were skipped after their labels had been read.
void remove_skipped_targets(std::span<const Index> unlabelled, Dataset& data);

}  // namespace dapsim
