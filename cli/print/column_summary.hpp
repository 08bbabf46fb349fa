// What became of each column of a model's training table.
#pragma once

#include <dapsim/cli/command.hpp>
#include <dapsim/mlp/data/columns.hpp>
#include <dapsim/study/text.hpp>

namespace dapsim::cli {

/// Rows for the features and for what was left out, and the key `columns`. Nothing if there was no table.
void add_columns(Table& table, Json& json, const Columns& columns);

}  // namespace dapsim::cli
