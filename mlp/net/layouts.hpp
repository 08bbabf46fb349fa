// Which activations of a forward pass stay spread, a pattern on each PE, between two scalar products.
#pragma once

#include <dapsim/mlp/network.hpp>

namespace dapsim {

/// For each hidden layer, whether its output is spread: the cheapest choice, found by counting.
/// `inputs` and `outputs` give the shapes and layouts at the two ends of one block.
std::vector<bool> cheapest_layouts(const Pass& pass, const Network& network, View inputs, View outputs);

}  // namespace dapsim
