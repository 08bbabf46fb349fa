// Races ways of training, from the same weights to the same loss, on the machine's clock.
#pragma once

#include <dapsim/cli/options/setup.hpp>
#include <dapsim/mlp/data/dataset.hpp>
#include <dapsim/mlp/train/steps.hpp>

namespace dapsim::cli {

struct Finish {
  Recipe recipe;
  bool reached = false;  ///< if not, the other figures are lower bounds
  Index epochs = 0;
  Index evaluations = 0;
  Cycles cycles;
  Cycles unfitted_cycles;
};

/// The net is the post's kind: sigmoid layers and the squared error, with no weight decay.
class Race {
 public:
  /// The goal is the loss that full-batch conjugate gradient has after `goal_iterations`.
  Race(const Setup& setup, Network network, Dataset data, Index goal_iterations, Ledger& ledger);

  float goal() const { return goal_; }
  /// The recipe that reaches the goal first, given at most `most_epochs` each. Calls `tried` after each one.
  Finish best_of(const std::vector<Recipe>& recipes, Index most_epochs, const std::function<void()>& tried);

 private:
  Finish run(const Recipe& recipe, Index most_epochs, std::optional<Cycles> to_beat);
  float loss_of(const Bundle& weights);

  const Setup* setup_;
  Network network_;
  Dataset data_;
  Ledger* ledger_;
  Emulator referee_;  ///< measures the loss after each epoch, off the racers' clocks
  Passes passes_;
  Matrix z_;
  Bundle start_;
  float goal_ = 0;
};

}  // namespace dapsim::cli
