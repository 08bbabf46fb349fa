// From the arguments of `train` to a job that is ready to run.
#pragma once

#include <dapsim/cli/setup.hpp>
#include <dapsim/mlp/training.hpp>

namespace dapsim::cli {

struct TrainingJob {
  Model model;
  Checkpoint checkpoint;
  RunOptions run;
  Dataset data;
  Dataset test;  ///< may have no patterns
  std::vector<std::string> warnings;
};

/// Reads the data and any model to resume. A resumed run keeps each setting that the arguments do not
/// change, and so may change `setup`.
TrainingJob prepare_job(const Arguments& arguments, Setup& setup);

}  // namespace dapsim::cli
