#include <dapsim/mlp/network.hpp>

#include <algorithm>

#include <fmt/format.h>

#include <dapsim/mlp/data/random.hpp>

namespace dapsim {

void Network::add(std::shared_ptr<const Layer> layer, Activation activation) {
  const Index number = stages_.size() + 1;
  if (number > max_layers) throw InputError(fmt::format("a network can have at most {} layers", max_layers));
  for (const Index units : {layer->inputs(), layer->outputs()}) {
    if (units == 0 || units > max_units) {
      throw InputError(fmt::format("layer {} has {} units: the range is 1 to {}", number, units, max_units));
    }
  }
  if (!stages_.empty() && layer->inputs() != outputs()) {
    throw InputError(fmt::format("layer {} takes {} inputs, but the one before gives {}", number,
                                 layer->inputs(), outputs()));
  }
  try {
    const std::optional<ImageShape> image =
        layer->image_after(stages_.empty() ? std::nullopt : stages_.back().image);
    if (image && activation == Activation::softmax)
      throw InputError("softmax cannot take an image that has not been flattened");
    stages_.push_back({std::move(layer), activation, fmt::format("layer {}", number), image});
  } catch (const InputError& error) {
    throw InputError(fmt::format("layer {}: {}", number, error.what()));
  }
}

bool Network::has_images() const {
  return std::ranges::any_of(stages_, [](const Stage& stage) { return stage.image.has_value(); });
}

bool Network::is_random() const {
  return std::ranges::any_of(stages_, [](const Stage& stage) { return stage.layer->is_random(); });
}

Index Network::weight_count() const {
  Index count = 0;
  for (const Stage& stage : stages_) count = checked_sum(count, stage.layer->weight_shape().size());
  return count;
}

std::string Network::describe() const {
  std::string text = input_image() ? "" : std::to_string(inputs());
  for (const Stage& stage : stages_) {
    const std::string word = stage.layer->word();
    text += fmt::format("{}{}", text.empty() || word.empty() ? "" : ":", word);
  }
  return text;
}

Bundle Network::zero_weights(const Emulator& emulator) const {
  Bundle weights;
  for (const Stage& stage : stages_) {
    weights.push_back(emulator.matrix(stage.layer->weight_shape().rows, stage.layer->weight_shape().cols));
  }
  return weights;
}

Bundle Network::random_weights(std::uint64_t seed, Index start) const {
  Random random(seed, Stream::weights, start);
  Bundle weights;
  for (const Stage& stage : stages_) {
    const View shape = stage.layer->weight_shape();
    stage.layer->initialise(weights.emplace_back(shape.rows, shape.cols, Order::by_columns), stage.activation,
                            random);
  }
  return weights;
}

}  // namespace dapsim
