// How a model did on labelled patterns, as text and JSON.
#pragma once

#include <dapsim/cli/command.hpp>
#include <dapsim/study/predict.hpp>
#include <dapsim/study/text.hpp>

namespace dapsim::cli {

/// Adds a row and the key NAME_accuracy, or NAME_rmse for regression.
void add_score(Table& table, Json& json, const std::string& name, const Evaluation& evaluation);

/// Adds the key "confusion", with a row for each true class, and returns the same as a table.
std::string confusion_matrix(Json& json, const Evaluation& evaluation);

}  // namespace dapsim::cli
