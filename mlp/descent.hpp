// One start of a training run: epochs until a stopping rule is met.
#pragma once

#include <dapsim/mlp/training.hpp>

namespace dapsim {

struct Split {
  Patterns training;
  Patterns validation;  ///< may have no patterns
  bool has_classes = false;
};

struct Descent {
  StartResult result;
  Checkpoint checkpoint;
  Bundle weights;  ///< the last, or with patience the best
};

/// `model` supplies the network, and the best weights so far if the checkpoint has a best epoch.
Descent descend(Emulator& emulator, const Model& model, Checkpoint checkpoint, const Split& split,
                const RunOptions& options, Index start);

}  // namespace dapsim
