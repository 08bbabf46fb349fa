// The steps of training: a batch, its gradient and an update. It knows no layer and no optimiser by name.
#pragma once

#include <dapsim/mlp/net/price.hpp>
#include <dapsim/mlp/optimisers/recipe.hpp>

namespace dapsim {

/// Patterns and targets that something else owns, scaled already.
struct Patterns {
  View inputs;
  View targets;
  Portion portion{};  ///< which of the set's patterns these are; a shared set must be one batch
  Index resident = all_resident;

  /// With room in `z` for the last layer's net inputs.
  Batch batch(MutableView z) const { return {inputs, targets, z, std::nullopt, portion, resident}; }
  Index patterns() const { return batch({}).patterns(); }
};

/// Returns `set`, or throws InputError if there are none or they do not fit the network.
Patterns checked_patterns(const Network& network, Patterns set);

/// All that training has to remember. A stepper that is given another's state carries on exactly as it would.
struct TrainingState {
  Bundle weights;
  OptimiserState optimiser{};  ///< empty to begin afresh
  Index epoch = 0;             ///< epochs finished
  Index step = 0;              ///< steps finished since
  Index age = 0;               ///< steps since the optimiser began afresh
  Bundle average{};            ///< of the weights over those steps, if the recipe keeps one
  Index schedule_start = 0;    ///< the epoch from which the schedule counts

  /// What the model should have.
  const Bundle& result() const { return average.empty() ? weights : average; }
  bool operator==(const TrainingState&) const = default;
};

struct Diverged : RunError {
  Diverged(const Recipe& recipe, Index epoch);
};

/// What a run has to keep, beside what its recipe says.
struct Holdings {
  Index training = 0;    ///< patterns
  Index validation = 0;  ///< patterns, which come after those
  bool best_weights = false;
  Index loading_bits = 0;  ///< that scaling takes while the patterns are loaded
};

/// What training will need of the array's memory, found by counting: nothing is allocated or charged.
MemoryPlan plan_training(const Emulator& emulator, const Network& network, const Recipe& recipe,
                         Holdings holdings);

/// The first step, likewise.
Price price_step(const Emulator& emulator, const Network& network, const Recipe& recipe, Holdings holdings);

class Stepper {
 public:
  /// Unless it is only counting, it throws InputError if the weights and working set do not fit the array.
  Stepper(Emulator& emulator, const Network& network, const Recipe& recipe, Patterns set, TrainingState state,
          Holdings more = {});

  /// Charges for bringing its state to the array, and for taking it back. Steps take it to be there.
  void load();
  void unload() const;

  /// Returns whether that finished an epoch. Throws Diverged if a value overflows.
  bool step();
  void epoch();

  /// The targets of the epoch just finished, in its order, and the net inputs that each pattern last had.
  Batch seen();
  /// Their mean loss.
  float seen_loss();

  const TrainingState& state() const { return state_; }
  const MemoryPlan& memory() const { return plan_; }
  Index steps_per_epoch() const { return divide_up(set_.patterns(), batch_size_); }
  /// Gradients found so far, each over one batch.
  Index evaluations() const { return evaluations_; }

 private:
  bool shuffles() const { return batch_size_ < set_.patterns(); }
  Batch next_batch();
  void gather(std::span<const Index> picks, MutableView inputs, MutableView targets);
  void file_results() const;
  void update_average();

  Emulator* emulator_;
  Recipe recipe_;
  Criterion criterion_;
  Patterns set_;
  Index batch_size_;
  TrainingState state_;
  Passes passes_;
  MemoryPlan plan_;
  Reservation held_;
  std::vector<Bundle> scratch_;
  Matrix batch_inputs_, shuffled_targets_, z_;
  std::vector<Index> order_;
  bool begins_afresh_ = state_.optimiser == OptimiserState{};
  bool has_average_ = !state_.average.empty();
  Index first_seen_ = 0;
  Index evaluations_ = 0;
  std::optional<float> seen_loss_;
  Counted gather_cost_, update_cost_, average_cost_;
};

}  // namespace dapsim
