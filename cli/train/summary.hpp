// What a run of training has to say for itself.
#pragma once

#include <dapsim/cli/setup.hpp>
#include <dapsim/mlp/training.hpp>

namespace dapsim::cli {

/// Also runs the model on `test`, if that has patterns, and adds what it cost.
void summarise(const Setup& setup, const TrainingResult& result, const Dataset& test, Output out);

inline constexpr std::string_view curve_header =
    "epoch,loss,accuracy,machine_seconds,validation_loss,validation_accuracy,start";

/// The learning curves of all the starts, as CSV.
void write_curve(const std::filesystem::path& path, const Machine& machine, const TrainingResult& result);

}  // namespace dapsim::cli
