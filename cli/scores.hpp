// How a model did on labelled patterns, as text and JSON.
#pragma once

#include <dapsim/cli/command.hpp>
#include <dapsim/mlp/data/dataset.hpp>
#include <dapsim/study/text.hpp>

namespace dapsim::cli {

/// Adds a row and the key NAME_accuracy, or NAME_rmse for regression.
void add_score(Table& table, Json& json, const std::string& name, View outputs, const Dataset& data);

/// Adds the key "confusion", with a row for each true class, and returns the same as a table.
std::string confusion_matrix(Json& json, View outputs, const Dataset& data);

}  // namespace dapsim::cli
