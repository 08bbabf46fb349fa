// Conjugate gradient: Polak and Ribière's directions, with a line search on the slope.
#pragma once

#include <dapsim/mlp/optimisers/optimiser.hpp>

namespace dapsim {

/// One iteration on the batch of the step before, or a few from a fresh start on a new one.
void conjugate_gradient(const Step& step);

inline constexpr OptimiserRule conjugate_gradient_rule{conjugate_gradient, 2, 4, 2};

}  // namespace dapsim
