// The settings of one run of training that a checkpoint does not keep.
#pragma once

#include <chrono>

#include <dapsim/mlp/train/result.hpp>

namespace dapsim {

inline constexpr Index max_starts = 10'000;

struct RunOptions {
  Index epochs = 100;  ///< in this run, after any that the checkpoint has
  Index starts = 1;
  std::optional<float> target_loss{};
  bool scale = true;  ///< whether a new model gets scalings
  /// Called after each step with the steps planned for one start, and perhaps from several threads at once.
  /// Training stops when it returns false.
  std::function<bool(Index planned)> carry_on{};
  std::function<void(const EpochRecord&)> on_epoch{};  ///< likewise from any thread
  /// Several processes that make the same call. They divide the starts or, if there is one, the patterns of
  /// a full batch. One start in smaller batches is left to rank 0. Only rank 0's result is whole.
  Ranks* ranks = nullptr;
  /// Given a model that can be resumed, each time that `save_every` has passed: the best start that has
  /// finished, or else the one in hand. From any thread, but one at a time.
  std::function<void(const Model&, const Checkpoint&)> save{};
  std::chrono::duration<double> save_every = std::chrono::minutes(1);
};

}  // namespace dapsim
