// The epochs of one start: each is scored, until a stopping rule is met.
#pragma once

#include <dapsim/mlp/train/run_options.hpp>

namespace dapsim {

struct Split {
  Patterns training;
  Patterns validation;  ///< may have no patterns
  bool has_classes = false;
  Holdings holdings{};
};

/// What one start has made. The best of them becomes the model.
struct Candidate {
  StartResult result;
  Checkpoint checkpoint;
  Bundle weights;  ///< those for the model: with patience, the best
};

/// Called between steps with the means to copy the candidate as it stands.
using Offer = std::function<void(const std::function<Candidate()>&)>;

/// `model` supplies the network, and the best weights so far if the checkpoint has a best epoch.
Candidate run_epochs(Emulator& emulator, const Model& model, Checkpoint checkpoint, const Split& split,
                     const RunOptions& options, Index start, const Offer& offer);

}  // namespace dapsim
