// One start of a training run: epochs until a stopping rule is met.
#pragma once

#include <dapsim/mlp/training.hpp>

namespace dapsim {

struct Split {
  Patterns training;
  Patterns validation;  ///< may have no patterns
  bool has_classes = false;
  Holdings holdings{};
};

struct Descent {
  StartResult result;
  Checkpoint checkpoint;
  Bundle weights;  ///< those for the model: with patience, the best
};

/// Called between steps with the means to copy the descent as it stands.
using Offer = std::function<void(const std::function<Descent()>&)>;

/// `model` supplies the network, and the best weights so far if the checkpoint has a best epoch.
Descent descend(Emulator& emulator, const Model& model, Checkpoint checkpoint, const Split& split,
                const RunOptions& options, Index start, const Offer& offer);

}  // namespace dapsim
