// What a run of training gives back.
#pragma once

#include <dapsim/mlp/model.hpp>
#include <dapsim/mlp/train/checkpoint.hpp>

namespace dapsim {

struct EpochRecord {
  Index start = 0;
  Index epoch = 0;
  float loss = 0;  ///< over the training patterns, as each was last seen
  std::optional<double> accuracy{};
  std::optional<float> validation_loss{};
  std::optional<double> validation_accuracy{};
  Cycles cycles{};  ///< of this start so far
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

}  // namespace dapsim
