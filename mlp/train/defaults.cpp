#include <dapsim/mlp/defaults.hpp>

#include <algorithm>
#include <cmath>

namespace dapsim {
namespace {

float root_of(Index count) { return std::sqrt(static_cast<float>(count)); }

bool is_unbounded(Activation output) { return output == Activation::linear || output == Activation::relu; }

/// A larger set can afford both steadier steps and more of them. Whole sheets leave no PE idle.
/// An image gives a filter a gradient at every pixel, so a few are enough.
Index small_batch(const Network& network, Index patterns) {
  return network.has_images() ? 64 : round_up(static_cast<Index>(std::ceil(root_of(patterns) / 2)), 32);
}

/// The hidden layers that have weights, or 1 if there are none.
float depth_of(const Network& network) {
  const auto has_weights = [](const Network::Stage& stage) { return !stage.layer->weight_shape().empty(); };
  return std::max(1.0F, static_cast<float>(std::ranges::count_if(network.stages(), has_weights) - 1));
}

/// Every weight moves by about the rate, and the moves add up within a unit and from layer to layer.
float adam_rate(const Network& network, Index batch) {
  Index most_weights = 1;
  for (const Network::Stage& stage : network.stages())
    most_weights = std::max(most_weights, stage.layer->weight_shape().cols);
  float rate = 0.1F / (root_of(most_weights) * depth_of(network));
  if (is_unbounded(network.output_activation())) rate /= 2;
  if (batch != whole_set && batch < 32) rate *= root_of(batch) / root_of(32);
  // A sigmoid has a quarter of a ReLU's slope.
  const bool gentle = network.stages().size() > 1 && network.stages()[0].activation == Activation::sigmoid;
  return gentle ? 4 * rate : rate;
}

float backprop_rate(const Network& network, Index batch_size) {
  // A filter's gradient adds up over all the pixels.
  if (network.has_images()) return std::min(0.002F * root_of(batch_size), 0.02F);
  // A larger batch has less noise, and can take longer steps.
  const float rate = std::min(0.01F * root_of(batch_size), 0.5F);
  // Unbounded outputs make a steep valley, and the steeper the more units feed them.
  if (!is_unbounded(network.output_activation())) return rate;
  return std::min({rate / 2, 0.1F, 4 / static_cast<float>(network.stages().back().layer->inputs())});
}

/// The decay stands for a prior on the weights, which more patterns outweigh.
void set_decay(Recipe& recipe, const Network& network, Index patterns) {
  const bool entropy = recipe.loss == Loss::cross_entropy;
  if (recipe.optimiser != Optimiser::adam) {
    recipe.weight_decay = (entropy ? 0.3F : 0.02F) / static_cast<float>(std::max<Index>(patterns, 1000));
    if (network.has_images() && entropy) recipe.weight_decay = 0.002F;
    return;
  }
  // The 50 keep it from outweighing a handful of patterns, such as a truth table. The layers share it.
  const auto evidence = static_cast<float>(patterns + 50) * depth_of(network);
  recipe.weight_decay = (entropy ? 0.15F : 0.05F) / evidence;
  // More inputs give more ways to fit the noise.
  const float prior = entropy ? 1.6F : 8 / static_cast<float>(network.outputs());
  recipe.decay_by_loss = prior * root_of(network.inputs()) / evidence;
}

}  // namespace

Optimiser default_optimiser(std::optional<Index> batch, const Network& network, Index /*patterns*/) {
  // Filters that Adam has trained do worse on new images.
  if (network.has_images()) return Optimiser::backprop;
  return batch == whole_set && !network.is_random() ? Optimiser::cg : Optimiser::adam;
}

std::optional<Activation> default_hidden_activation(Optimiser optimiser) {
  return optimiser == Optimiser::adam ? std::optional(Activation::relu) : std::nullopt;
}

Recipe default_recipe(Optimiser optimiser, std::optional<Index> batch, Loss loss, const Network& network,
                      Index patterns) {
  Recipe recipe{
      .optimiser = optimiser,
      .batch = batch.value_or(compares_gradients(optimiser) ? whole_set : small_batch(network, patterns)),
      .loss = loss};
  const Index size = recipe.batch_size(patterns);
  set_decay(recipe, network, patterns);
  if (optimiser == Optimiser::adam) {
    recipe.learning_rate = adam_rate(network, recipe.batch);
  } else if (optimiser == Optimiser::backprop) {
    recipe.momentum = 0.9F;
    recipe.learning_rate = backprop_rate(network, size);
  } else if (optimiser != Optimiser::cg) {
    recipe.learning_rate = size == 1 ? 0.003F : 0.01F;
  } else if (size < patterns) {
    // The squared error of a sigmoid has a far gentler slope than the other losses.
    const bool gentle = loss == Loss::squared && network.output_activation() == Activation::sigmoid;
    recipe.learning_rate = (gentle ? 3 : 0.3F) * root_of(size);
  }
  // Steps that are noisy, or of a fixed size, do not settle by themselves.
  recipe.averages = optimiser == Optimiser::backprop ? size < patterns : !compares_gradients(optimiser);
  return recipe;
}

Index default_epochs(const Recipe& recipe, const Network& network, Index patterns) {
  const Index steps = divide_up(patterns, recipe.batch_size(patterns));
  if (steps == 1 && compares_gradients(recipe.optimiser)) return 300;
  const Index usual = std::max<Index>(network.has_images() ? 20 : 40, divide_up(Index{1000}, steps));
  if (recipe.optimiser == Optimiser::adam || compares_gradients(recipe.optimiser)) return usual;
  // Plain gradient steps are slower to learn.
  return std::max(usual, std::min<Index>(8000 / steps, 200));
}

// A tenth of fewer would be too few to judge by, and might hold all that the set says about some region.
double default_validation_share(Index patterns) { return patterns < 200 ? 0 : 0.1; }

}  // namespace dapsim
