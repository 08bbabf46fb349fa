#include <dapsim/mlp/train/checkpoint.hpp>

#include <utility>

namespace dapsim {

void check_validation_share(double share) {
  if (!(share >= 0 && share < 1)) throw InputError("the validation share must be at least 0 and below 1");
}

void change_recipe(Checkpoint& checkpoint, const Recipe& recipe) {
  const Recipe old = std::exchange(checkpoint.recipe, recipe);
  if (old.batch != recipe.batch || old.seed != recipe.seed) checkpoint.state.step = 0;
  if (old.loss != recipe.loss) checkpoint.best_epoch = 0;
  if (old.optimiser != recipe.optimiser || old.loss != recipe.loss || old.batch != recipe.batch ||
      old.weight_decay != recipe.weight_decay) {
    checkpoint.state.optimiser = {};
    checkpoint.state.age = 0;
  }
}

}  // namespace dapsim
