// Data sets from files. docs/reference/data.md describes the formats and the rules.
#pragma once

#include <filesystem>
#include <span>

#include <dapsim/io/dataset/data_options.hpp>
#include <dapsim/mlp/data/dataset.hpp>
#include <dapsim/mlp/model.hpp>

namespace dapsim {

/// The patterns of all the files, in order. Each is a table of text, FANN, CIFAR-10, IDX or .npy, gzipped or
/// not, told apart by content; an IDX or .npy file of features is followed by its file of labels. Two
/// classes for a network with one output give one row of targets, in which the second class is 1.
/// Throws InputError.
Dataset read_dataset(std::span<const std::filesystem::path> files, const DataOptions& options);

/// The options for a set that must suit a new network.
DataOptions suiting(const Network& network, DataOptions options = {});
/// Likewise for a trained model, whose classes and columns are to be found in the set.
DataOptions suiting(const Model& model, DataOptions options = {});

}  // namespace dapsim
