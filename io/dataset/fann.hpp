// FANN's training data: a line `patterns inputs outputs`, then each pattern's inputs and its outputs.
#pragma once

#include <dapsim/io/dataset/dataset_builder.hpp>
#include <dapsim/io/file/input_file.hpp>

namespace dapsim {

bool is_fann(InputFile& file);
void add_fann(InputFile& file, DatasetBuilder& builder);

}  // namespace dapsim
