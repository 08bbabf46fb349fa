// The race between the ways of training, run once for each of several seeds.
#pragma once

#include <optional>

#include <dapsim/study/reproduce/race.hpp>

namespace dapsim {

inline constexpr Index goal_iterations = 40;
/// An odd number, so that a median is the figure of one seed.
inline constexpr Index raced_seeds = 9;

/// One seed's race. The seed chooses the patterns, the starting weights and the order of the batches.
struct Heat {
  std::string net;
  Index patterns = 0;
  float goal = 0;
  Finish cg, batch, semi_batch, on_line, semi_batch_cg;
  Ledger ledger;
};

/// For the setup's seed and those after it, on patterns drawn from `data` or else on synthetic digits.
/// Any thread may call `progress`, with the fraction that is done.
std::vector<Heat> run_heats(const RunSetup& setup, const std::optional<Dataset>& data,
                            const std::function<void(double)>& progress);

}  // namespace dapsim
