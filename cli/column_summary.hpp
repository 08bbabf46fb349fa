// What became of each column of a model's training table.
#pragma once

#include <dapsim/cli/command.hpp>
#include <dapsim/cli/text.hpp>
#include <dapsim/mlp/columns.hpp>

namespace dapsim::cli {

/// Rows for the features and for what was left out, and the key `columns`. Nothing if there was no table.
void add_columns(Table& table, Json& json, const Columns& columns);

}  // namespace dapsim::cli
