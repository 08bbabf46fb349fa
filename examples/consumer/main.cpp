// Prices the first of Grother's nets, and then trains it, saves it, loads it and runs it.
#include <iostream>

#include <dapsim/io/model_file.hpp>
#include <dapsim/mlp/cost.hpp>
#include <dapsim/mlp/defaults.hpp>
#include <dapsim/mlp/score.hpp>
#include <dapsim/mlp/synthetic_digits.hpp>
#include <dapsim/simulator/machine_file.hpp>

using namespace dapsim;

int main() {
  const Machine machine = load_machine("dap510c");
  const Network network = parse_network("32:32:10");

  constexpr Index patterns = 1024;
  const Cycles forward = price(machine, {}, network, {.batch = patterns}).ledger.cycles();
  std::cout << "forward pass: " << forward.count() << " cycles, " << machine.seconds(forward) * 1e6 / patterns
            << " µs a pattern\n";

  Model model;
  model.network = network;
  const Recipe recipe = default_recipe(Optimiser::cg, whole_set, Loss::cross_entropy, network, patterns);
  const TrainingResult trained = train(machine, {}, model, {.recipe = recipe},
                                       synthetic_digits(network.inputs(), patterns, 1), {.epochs = 40});
  write_model("digits.onnx", trained.model, &trained.checkpoint);

  Emulator emulator(machine);
  const Dataset test = synthetic_digits(network.inputs(), patterns, 2);
  const Matrix outputs = predict(emulator, read_model("digits.onnx").model, test.inputs);
  const double right = accuracy(outputs, test.targets);
  std::cout << "training: " << machine.seconds(trained.ledger.cycles()) << " s, test accuracy " << right
            << '\n';
  return right > 0.7 ? 0 : 1;
}
