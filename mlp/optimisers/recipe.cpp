#include <dapsim/mlp/optimisers/recipe.hpp>

#include <cmath>

#include <fmt/format.h>

namespace dapsim {
namespace {

void require(bool met, std::string_view rule) {
  if (!met) throw InputError(std::string(rule));
}

}  // namespace

float Recipe::rate_in_epoch(Index epoch) const {
  return static_cast<float>(times_power(learning_rate, schedule.factor, epoch / schedule.every));
}

void Recipe::check_numbers() const {
  require(std::isfinite(learning_rate) &&
              (learning_rate > 0 || (learning_rate == 0 && optimiser == Optimiser::cg)),
          "the learning rate must be above 0");
  require(momentum >= 0 && momentum < 1, "the momentum must be at least 0 and below 1");
  for (const float decay : {weight_decay, decay_by_loss})
    require(decay >= 0 && std::isfinite(decay), "the weight decay must be 0 or more");
  require(schedule.factor > 0 && schedule.factor <= 1 && schedule.every > 0,
          "a schedule needs a factor above 0 and at most 1, and a period of at least one epoch");
}

void Recipe::check(Index patterns) const {
  check_numbers();
  require(
      schedule.factor == 1 || !compares_gradients(optimiser),
      "a learning-rate schedule is for adam, backprop and manhattan: cg and rprop choose their own steps");
  require(decay_by_loss == 0 || optimiser == Optimiser::adam,
          "only adam can set its weight decay by the loss");
  if (compares_gradients(optimiser) && batch != whole_set &&
      batch < std::min(patterns, least_batch_to_compare)) {
    throw InputError(
        fmt::format("{} compares each gradient with the last, and over {} pattern{} that is noise: use a "
                    "batch of {} or more, or the adam or backprop optimizer",
                    name_of(optimiser), batch, batch == 1 ? "" : "s", least_batch_to_compare));
  }
}

}  // namespace dapsim
