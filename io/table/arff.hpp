// The declarations at the top of an ARFF file, Weka's format. The rest of it is a table.
#pragma once

#include <optional>

#include <dapsim/io/file/input_file.hpp>
#include <dapsim/io/table/table_layout.hpp>

namespace dapsim {

/// Reads up to the first row of data, if the file is ARFF. Otherwise it reads nothing.
std::optional<TableColumns> read_if_arff(InputFile& file);

}  // namespace dapsim
