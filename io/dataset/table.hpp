// Data sets from tables of text.
#pragma once

#include <dapsim/io/dataset/dataset_builder.hpp>
#include <dapsim/io/file/input_file.hpp>

namespace dapsim {

void add_table(InputFile& file, DatasetBuilder& builder);

}  // namespace dapsim
