// Settings that train well on ordinary, scaled data. docs/reference/training.md says how they were chosen.
#pragma once

#include <dapsim/mlp/optimisers/recipe.hpp>

namespace dapsim {

inline constexpr Index default_hidden_units = 128;

/// Adam at any number of patterns, but backprop for images, and conjugate gradient for a full batch without
/// dropout.
Optimiser default_optimiser(std::optional<Index> batch, const Network& network, Index patterns = 0);

/// ReLU for Adam. The older optimisers get none, which leaves it to `parse_network`: Grother's sigmoid.
std::optional<Activation> default_hidden_activation(Optimiser optimiser);

/// With no `batch`, it takes one that suits the optimiser and the set.
Recipe default_recipe(Optimiser optimiser, std::optional<Index> batch, Loss loss, const Network& network,
                      Index patterns);

Index default_epochs(const Recipe& recipe, const Network& network, Index patterns);

/// For early stopping and restarts. It is 0 for a set too small to spare any patterns.
double default_validation_share(Index patterns);

}  // namespace dapsim
