// The file that `predict` writes.
#pragma once

#include <filesystem>

#include <dapsim/mlp/network.hpp>

namespace dapsim::cli {

/// Throws InputError if `path` holds data rather than earlier predictions, as it does in `-o *.csv`.
void guard_predictions(const std::filesystem::path& path, const Network& network);

/// A table of each pattern's class and outputs, or for .npy the outputs alone. Each of the `skipped_rows`
/// keeps its place, as NA or in .npy as NaN.
void write_predictions(const std::filesystem::path& path, View outputs,
                       const std::vector<std::string>& classes, std::span<const Index> skipped_rows);

}  // namespace dapsim::cli
