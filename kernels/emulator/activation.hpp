// Activations on whole matrices, whose columns are patterns.
#pragma once

#include <dapsim/kernels/emulator.hpp>

namespace dapsim {

enum class Activation : std::uint8_t { linear, sigmoid, bipolar, tanh, relu, softmax };

template <>
inline constexpr auto names<Activation> =
    std::to_array<std::string_view>({"linear", "sigmoid", "bipolar", "tanh", "relu", "softmax"});

/// The activation as one element-wise function. Linear needs none, and softmax has none.
const std::optional<Function>& forward_function(Activation activation);
/// Likewise the step from the error at its output, and that output, to the error at its input.
const std::optional<Function>& backward_function(Activation activation);

/// y = activation(z). They may be the same matrix.
void activate(Emulator& emulator, Activation activation, const View& z, const MutableView& y);
/// Turns the error at the activation's output `y` into the error at its input.
void activate_backward(Emulator& emulator, Activation activation, const View& y, const MutableView& error);

/// What softmax and its logarithm both start from: terms = e^(z - largest), with each pattern's largest z
/// and sum of terms in a row of their own.
void softmax_terms(Emulator& emulator, View z, MutableView terms, MutableView largest, MutableView sum);

}  // namespace dapsim
