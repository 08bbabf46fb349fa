#include <dapsim/mlp/training.hpp>

#include <fmt/format.h>

#include <dapsim/mlp/net/block_size.hpp>
#include <dapsim/mlp/train/restarts.hpp>
#include <dapsim/mlp/train/sharing.hpp>

namespace dapsim {
namespace {

/// Moves the validation patterns to the end of the set, and returns how many are left to train on.
Index hold_out(Dataset& data, const Checkpoint& checkpoint) {
  check_validation_share(checkpoint.validation_share);
  const auto held = static_cast<Index>(checkpoint.validation_share * static_cast<double>(data.patterns()));
  draw_to_end(data, held, checkpoint.recipe.seed);
  return data.patterns() - held;
}

/// The optimiser's memory of gradients and losses holds only for the patterns that made it. So does a
/// rate that has fallen, which would leave new patterns unlearnt.
void forget_if_data_differ(Checkpoint& checkpoint, const Model& model, const Dataset& data) {
  const std::uint64_t now = fingerprint(data);
  if (std::exchange(checkpoint.data_fingerprint, now) == now) return;
  checkpoint.state = {
      .weights = model.weights, .epoch = checkpoint.state.epoch, .schedule_start = checkpoint.state.epoch};
  checkpoint.best_epoch = 0;
}

void fit_scalings(Emulator& emulator, Model& model, Patterns set, bool has_classes) {
  const Index pixels = model.network.input_image().value_or(ImageShape{}).pixels();
  model.input_scaling =
      fit_scaling(emulator, set.inputs, 0, pixels, Wild::bound, has_classes ? View{} : set.targets);
  // A bounded output could not reach standardised targets, so those are left as they are.
  if (!has_classes && model.network.output_activation() == Activation::linear)
    model.target_scaling = fit_scaling(emulator, set.targets, 1);
}

/// Brings the patterns to the array and scales them there. Those that cannot stay go back to the host.
void load(Emulator& emulator, const Scaling& scaling, MutableView patterns, Blocks blocks) {
  const auto scope = emulator.scope("loading");
  Scaler scaler(emulator, scaling);
  for (Index i = 0; i < blocks.count(); ++i) {
    const Block block = blocks[i];
    if (scaling.empty()) {
      transfer(emulator.grid(), block.of(patterns).col_range(0, block.count - block.streamed));
    } else {
      scaler.load(block.of(patterns), block.of(patterns));
      block.stream(emulator.grid(), patterns);
    }
  }
}

}  // namespace

TrainingResult train(const Machine& machine, const EmulatorOptions& emulator_options, Model model,
                     Checkpoint checkpoint, Dataset data, const RunOptions& options) {
  const bool is_new = model.weights.empty();
  if (options.starts == 0 || options.starts > max_starts)
    throw InputError(fmt::format("the number of starts must be 1 to {}", max_starts));
  if (options.starts > 1 && !is_new)
    throw InputError("a resumed model has one start: restarts begin from random weights");
  if (emulator_options.engine == Engine::count)
    throw InputError("training needs values, which the count engine does not have");
  checked_patterns(model.network, {data.inputs, data.targets});
  Emulator emulator(machine, emulator_options);
  model.summation = model.summation.value_or(emulator_options.summation);
  const auto order = emulator.summing(*model.summation);
  checkpoint.format = emulator_options.format;
  checkpoint.side = machine.side;
  const Index patterns = hold_out(data, checkpoint);
  forget_if_data_differ(checkpoint, model, data);
  checkpoint.recipe.check(patterns);
  const bool shares_patterns =
      options.ranks != nullptr && options.starts == 1 && checkpoint.recipe.batch_size(patterns) == patterns;
  const auto part = [&](Index first, Index count) {
    const Block block{first, count};
    return Patterns{block.of(data.inputs.view()), block.of(data.targets.view())};
  };
  Split split{part(0, patterns), part(patterns, data.patterns() - patterns), !data.classes.empty()};
  model.classes = data.classes;
  if (is_new && options.scale) fit_scalings(emulator, model, split.training, split.has_classes);
  split.holdings = {patterns, split.validation.patterns(), checkpoint.patience > 0,
                    std::max(Scaler::bits_for(emulator.grid(), model.input_scaling),
                             Scaler::bits_for(emulator.grid(), model.target_scaling))};
  const Price step = cheapest(checkpoint.recipe.kernel, [&](Kernel kernel) {
    Recipe recipe = checkpoint.recipe;
    recipe.kernel = kernel;
    return price_step(emulator, model.network, recipe, split.holdings);
  });
  checkpoint.recipe.kernel = step.kernel;
  const MemoryPlan& plan = step.memory;
  plan.require_fit(machine);
  split.training.resident = plan.resident_patterns();
  split.validation.resident =
      split.validation.patterns() - std::min(split.validation.patterns(), plan.streamed_patterns());
  if (options.ranks != nullptr) check_same_job(*options.ranks, machine, model, checkpoint, options);

  const auto held = emulator.grid().hold(plan.pattern_bits());
  const Index block = block_size_for(model.network, step.kernel);
  for (const auto& [first, set] : {std::pair{Index{0}, split.training}, {patterns, split.validation}}) {
    const Blocks blocks{set.patterns(), block, {}, set.resident};
    load(emulator, model.input_scaling, data.inputs.view().col_range(first, set.patterns()), blocks);
    load(emulator, model.target_scaling, data.targets.view().col_range(first, set.patterns()), blocks);
  }
  if (shares_patterns)
    split =
        keep_portion(*options.ranks, data, split, Passes(emulator, model.network, checkpoint.recipe.kernel));
  TrainingResult result{std::move(model), std::move(checkpoint), {}, 0, patterns, plan, emulator.ledger()};
  run_restarts(emulator, split, options, shares_patterns ? nullptr : options.ranks, result);
  return result;
}

}  // namespace dapsim
