// What a run of training has to say for itself.
#pragma once

#include <dapsim/cli/options/setup.hpp>
#include <dapsim/study/train.hpp>

namespace dapsim::cli {

/// `setup` must have the machine and the format that the run took.
void summarise(const Setup& setup, const TrainOutcome& outcome, Output out);

}  // namespace dapsim::cli
