// A whole run of training: scaling, a validation split, stopping rules and many starts.
// In train/, `restarts` runs the starts, `epochs` runs one of them, and `steps` does its arithmetic.
#pragma once

#include <dapsim/mlp/cost.hpp>
#include <dapsim/mlp/data/dataset.hpp>
#include <dapsim/mlp/train/checkpoint.hpp>
#include <dapsim/mlp/train/result.hpp>
#include <dapsim/mlp/train/run_options.hpp>

namespace dapsim {

/// A model with no weights is a new one. The data set is taken over, and scaled in place.
TrainingResult train(const Machine& machine, const EmulatorOptions& emulator_options, Model model,
                     Checkpoint checkpoint, Dataset data, const RunOptions& options);

}  // namespace dapsim
