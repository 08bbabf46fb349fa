// FANN's training data: a line `patterns inputs outputs`, then each pattern's inputs and its outputs.
#pragma once

#include <dapsim/io/dataset/target_builder.hpp>
#include <dapsim/io/input_file.hpp>

namespace dapsim {

bool is_fann(InputFile& file);
/// Returns the inputs, a row for each pattern, and gives the outputs to `targets`.
Matrix read_fann(InputFile& file, TargetBuilder& targets);

}  // namespace dapsim
