// What the arguments of `train` choose, and the defaults for what they leave open.
#pragma once

#include <dapsim/cli/arguments.hpp>
#include <dapsim/mlp/training.hpp>

namespace dapsim::cli {

/// `constant`, `FACTOR` or `FACTOR/EPOCHS`.
Schedule parse_schedule(const std::string& text);

/// Most defaults depend on the data. The choices are parsed before it is read, so that a slip shows at once.
class Choices {
 public:
  explicit Choices(const Arguments& arguments);

  /// A new network of these layers, with the activations that are chosen or suit the optimiser and the data.
  Network network(const std::string& layers, const Dataset& data) const;
  /// The saved recipe, or else the default one, with whatever is chosen. `saved` may be null.
  Recipe recipe(const Network& network, const Dataset& data, const Recipe* saved) const;
  /// How long to run, from how many starts, and with what held out. `checkpoint` must have its recipe.
  void plan_run(const Network& network, Index patterns, Checkpoint& checkpoint, RunOptions& run) const;

 private:
  Activation output_activation(const Dataset& data) const;
  Optimiser new_optimiser(const Network& network) const;

  const Arguments* arguments_;
  std::optional<Activation> hidden_ = arguments_->choice<Activation>("activation");
  std::optional<Activation> output_ = arguments_->choice<Activation>("output-activation");
  std::optional<Loss> loss_ = arguments_->choice<Loss>("loss");
  std::optional<Optimiser> optimiser_ = arguments_->choice<Optimiser>("optimizer");
  std::optional<Index> batch_;
  std::optional<float> learning_rate_ = arguments_->number("learning-rate");
  std::optional<float> momentum_ = arguments_->number("momentum");
  std::optional<float> weight_decay_ = arguments_->number("weight-decay");
  std::optional<Schedule> schedule_;
  std::optional<Index> crop_ = arguments_->whole("crop");
  std::optional<Index> epochs_ = arguments_->whole("epochs");
  std::optional<Index> restarts_ = arguments_->whole("restarts", 1, max_starts);
  std::optional<Index> patience_ = arguments_->whole("patience", 1);
  std::optional<float> target_loss_ = arguments_->number("target-loss");
  std::optional<float> save_every_ = arguments_->number("checkpoint-every");
  std::optional<double> validation_share_;
};

}  // namespace dapsim::cli
