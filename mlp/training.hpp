// A whole run of training: scaling, a validation split, stopping rules and many starts.
#pragma once

#include <chrono>

#include <dapsim/mlp/data/dataset.hpp>
#include <dapsim/mlp/model.hpp>
#include <dapsim/mlp/train/steps.hpp>

namespace dapsim {

/// What a saved model needs beside its weights, for training to carry on exactly where it stopped.
struct Checkpoint {
  Recipe recipe;
  Format format = Format::real24;
  double validation_share = 0;
  /// If not 0: stop after this many epochs with no better loss, and keep the best. The loss is that of the
  /// validation patterns, or of the training patterns if none are held out.
  Index patience = 0;
  TrainingState state{};  ///< no weights: start from the model's, or from random ones if it has none
  Index best_epoch = 0;   ///< with patience, the epoch whose weights the model has
  float best_loss = 0;    ///< and their loss
  std::uint64_t data_fingerprint = 0;  ///< of the set that the optimiser's state belongs to
  std::string machine{};               ///< the text of its file, if known
  Index side = 0;                      ///< of the grid, if known

  bool operator==(const Checkpoint&) const = default;
};

/// Throws InputError unless it leaves something to train on.
void check_validation_share(double share);

/// Keeps as much of the state as still means something under the new recipe.
void change_recipe(Checkpoint& checkpoint, const Recipe& recipe);

struct EpochRecord {
  Index start = 0;
  Index epoch = 0;
  float loss = 0;  ///< over the training patterns, as each was last seen
  std::optional<double> accuracy{};
  std::optional<float> validation_loss{};
  std::optional<double> validation_accuracy{};
  Cycles cycles{};  ///< of this start so far
};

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

enum class Ending : std::uint8_t { epochs, target_loss, early_stop, interrupted, diverged };

template <>
inline constexpr auto names<Ending> =
    std::to_array<std::string_view>({"epochs", "target loss", "early stop", "interrupted", "diverged"});

/// For regression, the loss is that of the scaled targets.
struct Score {
  float loss = 0;
  std::optional<double> accuracy{};
};

struct StartResult {
  Ending ending = Ending::epochs;
  Index epochs = 0;  ///< in this run
  Index evaluations = 0;
  Score training{};
  std::optional<Score> validation{};
  std::vector<EpochRecord> curve{};
};

struct TrainingResult {
  Model model;
  Checkpoint checkpoint;
  std::vector<StartResult> starts;  ///< those that were begun
  Index best_start = 0;             ///< by validation loss, or else by training loss
  Index training_patterns = 0;
  MemoryPlan memory;
  Ledger ledger;  ///< of every start
};

/// Where a run's time goes. Only its steps are what `price` prices.
enum class Phase : std::uint8_t { steps, scaling, loading, shuffle, loss, scoring };

template <>
inline constexpr auto names<Phase> =
    std::to_array<std::string_view>({"steps", "scaling", "loading", "shuffle", "loss", "scoring"});

EnumMap<Phase, Cycles> by_phase(const Ledger& ledger);

/// A model with no weights is a new one. The data set is taken over, and scaled in place.
TrainingResult train(const Machine& machine, const EmulatorOptions& emulator_options, Model model,
                     Checkpoint checkpoint, Dataset data, const RunOptions& options);

}  // namespace dapsim
