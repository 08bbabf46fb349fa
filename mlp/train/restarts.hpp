// The starts of one run, each from its own random weights, spread over threads and ranks.
#pragma once

#include <dapsim/mlp/train/epochs.hpp>

namespace dapsim {

/// Runs the starts from the model and checkpoint in `result`, and leaves the best one's there.
/// With `ranks`, they take the starts in turn, and only rank 0's result is whole.
void run_restarts(const Emulator& emulator, const Split& split, const RunOptions& options, Ranks* ranks,
                  TrainingResult& result);

}  // namespace dapsim
