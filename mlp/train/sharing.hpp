// Sharing one run among ranks: what they must agree on, and how they divide its patterns.
#pragma once

#include <dapsim/mlp/train/epochs.hpp>

namespace dapsim {

/// Throws InputError unless every rank has the same data, model and settings.
void check_same_job(Ranks& ranks, const Machine& machine, const Model& model, const Checkpoint& checkpoint,
                    const RunOptions& options);

/// Drops the other ranks' patterns from `data`, which is what `split` views. Returns the split of the rest.
Split keep_portion(Ranks& ranks, Dataset& data, const Split& split, const Passes& passes);

}  // namespace dapsim
