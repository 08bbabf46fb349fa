// How to train: the choices that decide what each step does.
#pragma once

#include <dapsim/mlp/optimisers/optimiser.hpp>

namespace dapsim {

/// The learning rate is multiplied by `factor` after every `every` epochs. It does not depend on how many
/// epochs a run has, so a run that is resumed follows the same path.
struct Schedule {
  float factor = 1;
  Index every = 1;

  bool operator==(const Schedule&) const = default;
};

inline constexpr Index whole_set = 0;
/// Conjugate gradient and RPROP compare one gradient with the last, so each must be more than noise.
inline constexpr Index least_batch_to_compare = 32;

struct Recipe {
  Optimiser optimiser = Optimiser::cg;
  Index batch = whole_set;  ///< patterns in a step; 1 is on-line training
  Loss loss = Loss::squared;
  Kernel kernel = Kernel::outer;
  float learning_rate = 0;  ///< RPROP's first step size; semi-batch cg's longest step, or 0 for any
  float momentum = 0;       ///< for backprop
  float weight_decay = 0;
  Schedule schedule{};
  std::uint64_t seed = 1;
  Augmentation augmentation{};
  /// For adam: the weight decay gains this times the batch's loss, or times 1 if the loss is more.
  float decay_by_loss = 0;
  /// Whether the result is a mean of the weights over the last eighth or so of the steps. That settles them
  /// as a falling rate would, but in a run of any length, and the steps themselves never shrink.
  bool averages = false;

  Index batch_size(Index patterns) const { return batch == whole_set ? patterns : std::min(batch, patterns); }
  float rate_in_epoch(Index epoch) const;  ///< counted from 0
  /// Throws InputError for one that is out of range.
  void check_numbers() const;
  /// Likewise, and for a mix that makes no sense on a set of this size.
  void check(Index patterns) const;
  bool operator==(const Recipe&) const = default;
};

}  // namespace dapsim
