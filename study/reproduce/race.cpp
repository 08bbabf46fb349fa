#include <dapsim/study/reproduce/race.hpp>

#include <cmath>

#include <dapsim/mlp/data/scaling.hpp>
#include <dapsim/study/reproduce/sections.hpp>

namespace dapsim {
namespace {

/// What the same calls would have cost on a machine with other prices. A shift's depends on its distance,
/// which a tally does not keep.
Cycles repriced(const Tally& tally, const Machine& machine, Index bits) {
  Cycles cycles;
  for (const Primitive primitive : every<Primitive>) {
    const Count& count = tally[primitive];
    cycles += primitive == Primitive::shift ? count.cycles : machine.price(primitive, bits) * count.calls;
  }
  return cycles;
}

}  // namespace

Race::Race(const RunSetup& setup, Network network, Dataset data, Index goal_iterations, Ledger& ledger)
    : setup_(&setup),
      network_(std::move(network)),
      data_(std::move(data)),
      ledger_(&ledger),
      referee_(setup.machine, setup.emulator),
      passes_(referee_, network_),
      z_(referee_.matrix(network_.outputs(), data_.patterns())) {
  Scaler(referee_, fit_scaling(referee_, data_.inputs)).load(data_.inputs, data_.inputs);
  if (data_.classes.empty())
    Scaler(referee_, fit_scaling(referee_, data_.targets, 1)).load(data_.targets, data_.targets);
  // Sigmoid outputs that begin at a half are all driven down so hard that a quick backprop never recovers.
  // Beginning them at a class's share of the patterns lets it use the rates at which it is best.
  start_ = network_.random_weights(setup.seed);
  Matrix& last = start_.back();
  for (Index unit = 0; unit < last.rows() && data_.classes.size() > 2; ++unit) {
    last(unit, last.cols() - 1) = -std::log(static_cast<float>(data_.classes.size() - 1));
  }
  Stepper pacer(referee_, network_, {}, {data_.inputs, data_.targets}, {start_});
  for (Index i = 0; i < goal_iterations; ++i) pacer.epoch();
  goal_ = loss_of(pacer.state().weights);
}

float Race::loss_of(const Bundle& weights) {
  const Batch all{data_.inputs, data_.targets, z_};
  passes_.net_inputs(weights, all);
  return passes_.loss({Loss::squared, network_.output_activation()}, all);
}

Finish Race::run(const Recipe& recipe, Index most_epochs, std::optional<Cycles> to_beat) {
  constexpr Index checks = 50;  // a long run is checked at intervals of a fiftieth of its length so far
  Emulator emulator(setup_->machine, setup_->emulator);
  Stepper stepper(emulator, network_, recipe, {data_.inputs, data_.targets}, {start_});
  Finish finish{.recipe = recipe, .cycles = {}, .unfitted_cycles = {}};
  try {
    while (!finish.reached && finish.epochs < most_epochs && (!to_beat || finish.cycles < *to_beat)) {
      for (Index left = 1 + finish.epochs / checks; left > 0; --left) stepper.epoch();
      finish.epochs = stepper.state().epoch;
      finish.cycles = emulator.grid().meter().elapsed();
      finish.reached = loss_of(stepper.state().weights) <= goal_;
    }
  } catch (const RunError&) {
    finish.reached = false;  // it diverged, as a rate that is too high should
  }
  finish.evaluations = stepper.evaluations();
  finish.unfitted_cycles =
      repriced(emulator.ledger().total(), without_fit(setup_->machine), emulator.grid().meter().word_bits());
  ledger_->add(emulator.ledger(), 1);
  return finish;
}

Finish Race::best_of(const std::vector<Recipe>& recipes, Index most_epochs,
                     const std::function<void()>& tried) {
  Finish best;
  for (Recipe recipe : recipes) {
    recipe.seed = setup_->seed;
    const Finish finish = run(recipe, most_epochs, best.reached ? std::optional(best.cycles) : std::nullopt);
    const bool better = finish.reached ? !best.reached || finish.cycles < best.cycles
                                       : !best.reached && finish.epochs > best.epochs;
    if (better || best.epochs == 0) best = finish;
    tried();
  }
  return best;
}

}  // namespace dapsim
