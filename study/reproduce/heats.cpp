#include <dapsim/study/reproduce/heats.hpp>

#include <atomic>
#include <mutex>

#include <fmt/format.h>

#include <dapsim/mlp/synthetic_digits.hpp>
#include <dapsim/simulator/host/threads.hpp>

namespace dapsim {
namespace {

constexpr Index hidden_units = 32;

/// No more patterns than keep the races short on the host.
Dataset race_data(const std::optional<Dataset>& given, std::uint64_t seed) {
  constexpr Index synthetic_inputs = 64;
  constexpr Index most_patterns = 2048;
  constexpr Index least_patterns = 256;
  if (!given) return synthetic_digits(synthetic_inputs, most_patterns, seed);
  Dataset data = *given;
  const Index affordable =
      most_patterns * (synthetic_inputs + digit_classes) / (data.inputs.rows() + data.targets.rows());
  const Index count = std::min(data.patterns(), std::clamp(affordable, least_patterns, most_patterns));
  draw_to_end(data, count, seed);
  const auto drawn = [&](View all) {
    return Matrix(all.col_range(all.cols - count, count), Order::by_columns);
  };
  return {drawn(data.inputs), drawn(data.targets), data.classes};
}

/// Backprop's settings to try, from about the best outward, so that the poor ones are cut short.
std::vector<Recipe> backprop_settings(Index batch, std::initializer_list<float> rates,
                                      std::initializer_list<float> momenta, float scale) {
  std::vector<Recipe> recipes;
  for (const float momentum : momenta) {
    for (const float rate : rates) {
      recipes.push_back({.optimiser = Optimiser::backprop,
                         .batch = batch,
                         .learning_rate = rate * scale,
                         .momentum = momentum});
    }
  }
  return recipes;
}

/// Calls `tried` after each setting, with the share of the heat that it was.
Heat run_heat(const RunSetup& setup, Dataset data, const std::function<void(double)>& tried) {
  const Index patterns = data.patterns();
  const bool linear_outputs = data.classes.empty();
  const float scale = linear_outputs ? 0.03F : 1;
  const auto batch = backprop_settings(whole_set, {3, 10, 1, 30}, {0.9F, 0.97F, 0.8F, 0.5F}, scale);
  const auto semi_batch = backprop_settings(32, {1, 3, 0.3F}, {0.9F, 0.5F}, scale);
  const auto on_line = backprop_settings(1, {0.3F, 1, 0.1F, 0.03F}, {0, 0.9F}, scale);
  std::vector<Recipe> semi_batch_cg;
  for (const Index size : {patterns / 8, patterns / 4, patterns / 16}) {
    for (const float longest : {30.0F, 10.0F, 100.0F})
      semi_batch_cg.push_back(
          {.batch = std::max(size, least_batch_to_compare), .learning_rate = longest * scale});
  }

  const auto races =
      static_cast<double>(1 + batch.size() + semi_batch.size() + on_line.size() + semi_batch_cg.size());

  Heat heat;
  heat.net = fmt::format("{}:{}:{}", data.inputs.rows(), hidden_units, data.targets.rows());
  heat.patterns = patterns;
  Race race(
      setup,
      parse_network(heat.net, Activation::sigmoid, linear_outputs ? Activation::linear : Activation::sigmoid),
      std::move(data), goal_iterations, heat.ledger);
  const auto best_of = [&](const std::vector<Recipe>& recipes, Index patience) {
    return race.best_of(recipes, patience * goal_iterations, [&] { tried(1 / races); });
  };
  heat.goal = race.goal();
  heat.cg = best_of({Recipe{}}, 2);
  heat.batch = best_of(batch, 75);
  heat.semi_batch = best_of(semi_batch, 5);
  heat.on_line = best_of(on_line, 2);
  heat.semi_batch_cg = best_of(semi_batch_cg, 3);
  return heat;
}

}  // namespace

std::vector<Heat> run_heats(const RunSetup& setup, const std::optional<Dataset>& data,
                            const std::function<void(double)>& progress) {
  const Index threads = setup.emulator.threads == 0 ? host::available_threads() : setup.emulator.threads;
  const Index tasks = setup.emulator.engine == Engine::gpu ? 1 : std::min(threads, raced_seeds);
  std::vector<Heat> heats(raced_seeds);
  std::atomic<Index> next = 0;
  std::atomic<double> done = 0;
  std::mutex drawing;  // one copy of all the data at a time
  host::in_parallel(tasks, [&](Index) {
    for (Index i = next++; i < raced_seeds; i = next++) {
      RunSetup own = setup;
      own.seed += i;
      own.emulator.threads = 1;
      std::unique_lock lock(drawing);
      Dataset drawn = race_data(data, own.seed);
      lock.unlock();
      heats[i] =
          run_heat(own, std::move(drawn), [&](double share) { progress(done += share / raced_seeds); });
    }
  });
  return heats;
}

}  // namespace dapsim
