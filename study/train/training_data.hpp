// The sets that a request for training names, read or made to suit its network.
#pragma once

#include <dapsim/study/train.hpp>

namespace dapsim {

Dataset training_set(const TrainRequest& request, const std::optional<Resumed>& resumed);

/// For the job that was made for `data`. It has no patterns if there is nothing to test on.
Dataset test_set(const TrainRequest& request, const TrainingJob& job, const Dataset& data);

}  // namespace dapsim
