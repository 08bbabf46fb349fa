// A trained network with all that it needs to turn raw patterns into answers.
#pragma once

#include <dapsim/mlp/data/columns.hpp>
#include <dapsim/mlp/data/scaling.hpp>
#include <dapsim/mlp/network.hpp>

namespace dapsim {

struct Model {
  Scaling input_scaling;
  Network network;
  Bundle weights;
  Scaling target_scaling;  ///< undone on the outputs; for regression
  /// The name of each output, or the two names that a single output tells apart. Empty if there are none.
  std::vector<std::string> classes;
  Columns columns{};  ///< of the table that it was first trained on
  /// The order of long sums that it was trained with. With none, it takes the emulator's.
  std::optional<Summation> summation{};
};

/// The outputs for raw `inputs`, a column for each pattern. Their passage to and from the host is charged.
/// With a `batch`, no pass takes more patterns than that.
Matrix predict(Emulator& emulator, const Model& model, View inputs, Kernel kernel = Kernel::outer,
               Index batch = 0);

}  // namespace dapsim
