#include <dapsim/cli/train/choices.hpp>

#include <fmt/format.h>

#include <dapsim/cli/network_options.hpp>
#include <dapsim/io/text/text.hpp>
#include <dapsim/mlp/defaults.hpp>

namespace dapsim::cli {
namespace {

Loss usual_loss(const Network& network, const Dataset& data) {
  const Activation output = network.output_activation();
  const bool probabilities = output == Activation::softmax || output == Activation::sigmoid;
  return probabilities && !data.classes.empty() ? Loss::cross_entropy : Loss::squared;
}

}  // namespace

Schedule parse_schedule(const std::string& text) {
  if (text == "constant") return {};
  const std::vector<std::string> parts = split(text, "/");
  if (parts.size() > 2)
    throw InputError(fmt::format("--schedule must be constant, FACTOR or FACTOR/EPOCHS, not '{}'", text));
  return {static_cast<float>(parse_number("the factor of --schedule", parts[0])),
          parts.size() == 1 ? 1 : parse_whole("the epochs of --schedule", parts[1], 1)};
}

Choices::Choices(const Arguments& arguments) : arguments_(&arguments), batch_(batch_of(arguments)) {
  if (const auto text = arguments.text("schedule")) schedule_ = parse_schedule(*text);
  if (const auto text = arguments.text("validation")) validation_share_ = parse_number("--validation", *text);
  check_validation_share(validation_share_.value_or(0));
  if (save_every_.value_or(0) < 0) throw InputError("--checkpoint-every must be 0 or more");
  // Only cg may have a rate of 0, and a resumed model may be using it.
  Recipe{.optimiser = optimiser_.value_or(arguments.has("resume") ? Optimiser::cg : Optimiser::backprop),
         .learning_rate = learning_rate_.value_or(1),
         .momentum = momentum_.value_or(0),
         .weight_decay = weight_decay_.value_or(0),
         .schedule = schedule_.value_or(Schedule{})}
      .check_numbers();
}

Activation Choices::output_activation(const Dataset& data) const {
  if (output_ == Activation::softmax && data.targets.rows() == 1)
    throw InputError("a softmax of one output is always 1: use sigmoid");
  if (output_) return *output_;
  if (data.classes.empty()) return loss_ == Loss::cross_entropy ? Activation::sigmoid : Activation::linear;
  return loss_ == Loss::squared || data.targets.rows() == 1 ? Activation::sigmoid : Activation::softmax;
}

Optimiser Choices::new_optimiser(const Network& network) const {
  const bool has_rate = learning_rate_ || momentum_ || schedule_;
  return optimiser_.value_or(has_rate ? Optimiser::backprop : default_optimiser(batch_, network));
}

Network Choices::network(const std::string& layers, const Dataset& data) const {
  const auto hidden = hidden_ ? hidden_ : default_hidden_activation(new_optimiser(parse_network(layers)));
  return parse_network(layers, hidden, output_activation(data));
}

Recipe Choices::recipe(const Network& network, const Dataset& data, const Recipe* saved) const {
  const Optimiser optimiser =
      saved != nullptr ? optimiser_.value_or(saved->optimiser) : new_optimiser(network);
  const Loss loss = loss_.value_or(saved != nullptr ? saved->loss : usual_loss(network, data));
  Recipe recipe = default_recipe(optimiser, batch_, loss, network, data.patterns());
  if (learning_rate_ && optimiser != Optimiser::adam) recipe.averages = false;
  if (saved != nullptr && saved->optimiser == optimiser && saved->loss == loss &&
      batch_.value_or(saved->batch) == saved->batch)
    recipe = *saved;
  if (saved != nullptr) {
    recipe.seed = saved->seed;
    recipe.kernel = saved->kernel;
    recipe.augmentation = saved->augmentation;
    // Adam's decay has two parts, which mean something only together.
    if (saved->loss == loss && (saved->optimiser == Optimiser::adam) == (optimiser == Optimiser::adam)) {
      recipe.weight_decay = saved->weight_decay;
      recipe.decay_by_loss = saved->decay_by_loss;
    }
  }
  if (optimiser == Optimiser::cg && recipe.batch == whole_set)
    arguments_->refuse({"learning-rate"},
                       "for full-batch cg, which searches for each step: add --optimizer backprop");
  if (optimiser != Optimiser::backprop) arguments_->refuse({"momentum"}, "without --optimizer backprop");
  recipe.seed = arguments_->whole("seed").value_or(recipe.seed);
  recipe.kernel = arguments_->choice<Kernel>("kernel").value_or(recipe.kernel);
  recipe.learning_rate = learning_rate_.value_or(recipe.learning_rate);
  recipe.momentum = momentum_.value_or(recipe.momentum);
  recipe.weight_decay = weight_decay_.value_or(recipe.weight_decay);
  if (weight_decay_) recipe.decay_by_loss = 0;
  recipe.schedule = schedule_.value_or(recipe.schedule);
  if (schedule_) recipe.averages = false;
  recipe.augmentation.crop = crop_.value_or(recipe.augmentation.crop);
  recipe.augmentation.flip = recipe.augmentation.flip || arguments_->has("flip");
  return recipe;
}

void Choices::plan_run(const Network& network, Index patterns, Checkpoint& checkpoint,
                       RunOptions& run) const {
  run.epochs = epochs_.value_or(default_epochs(checkpoint.recipe, network, patterns));
  run.starts = restarts_.value_or(1);
  run.target_loss = target_loss_;
  if (save_every_) run.save_every = std::chrono::duration<double>(*save_every_);
  run.scale = !arguments_->has("no-scaling");
  checkpoint.patience = patience_.value_or(checkpoint.patience);
  if (checkpoint.validation_share == 0 && (run.starts > 1 || checkpoint.patience > 0))
    checkpoint.validation_share = default_validation_share(patterns);
  checkpoint.validation_share = validation_share_.value_or(checkpoint.validation_share);
}

}  // namespace dapsim::cli
