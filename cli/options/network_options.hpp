// The options that describe a network.
#pragma once

#include <dapsim/cli/options/arguments.hpp>
#include <dapsim/mlp/cost.hpp>

namespace dapsim::cli {

namespace option {

inline constexpr Option net{"net", "SIZES", "the sizes of the layers, inputs first, as in 64:32:10"};
inline constexpr Option activation{
    "activation", "NAME",
    "of the hidden layers: sigmoid, bipolar, tanh, relu or linear (sigmoid; relu for images)",
    names<Activation>};
inline constexpr Option pass{"pass", "NAME", "forward, or train for a step of backprop (forward)",
                             names<PassKind>};
inline constexpr Option priced_output_activation{"output-activation", "NAME",
                                                 "any of those, or softmax (sigmoid)", names<Activation>};
inline constexpr Option priced_loss{
    "loss", "NAME", "squared or cross-entropy, for --pass train (cross-entropy for softmax, else squared)",
    names<Loss>};

}  // namespace option

/// --batch all|N, where 0 stands for all.
inline std::optional<Index> batch_of(const Arguments& arguments) {
  return arguments.text("batch") == "all" ? 0 : arguments.whole("batch", 1);
}

}  // namespace dapsim::cli
