// Patterns and what a network should make of them.
#pragma once

#include <string>
#include <vector>

#include <dapsim/mlp/data/columns.hpp>
#include <dapsim/simulator/matrix.hpp>

namespace dapsim {

/// A pattern is a column, as in Grother's post, and both matrices are stored by columns.
struct Dataset {
  Matrix inputs;   ///< features x patterns
  Matrix targets;  ///< outputs x patterns; one-hot for classes; no rows if the patterns have no labels
  std::vector<std::string> classes;     ///< the name of each row of `targets`; empty for regression
  Columns columns{};                    ///< of the first table that the patterns came from
  std::vector<std::string> warnings{};  ///< what the user should know of how the files were read
  std::vector<Index> skipped_rows{};    ///< of the files, from 0 and in order: those left out for a gap

  Index patterns() const { return inputs.cols(); }
};

/// Moves `count` patterns, drawn at random, to the end of the set.
void draw_to_end(Dataset& data, Index count, std::uint64_t seed);

/// A number that differs between sets, to tell whether a run is being resumed on the same one.
std::uint64_t fingerprint(const Dataset& data);

}  // namespace dapsim
