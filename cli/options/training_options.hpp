// The options that choose how to train.
#pragma once

#include <dapsim/cli/options/setup.hpp>
#include <dapsim/mlp/defaults.hpp>

namespace dapsim::cli {

/// `constant`, `FACTOR` or `FACTOR/EPOCHS`.
Schedule parse_schedule(const std::string& text);

/// Only what was given: the library has the defaults.
TrainingChoices training_choices(const Arguments& arguments, const Setup& setup);

}  // namespace dapsim::cli
