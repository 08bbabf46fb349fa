// Grother's claims about training, tested by training.
#include <fmt/format.h>

#include <dapsim/cli/data_options.hpp>
#include <dapsim/cli/progress.hpp>
#include <dapsim/cli/reproduce/claim.hpp>
#include <dapsim/cli/reproduce/race.hpp>
#include <dapsim/cli/text.hpp>
#include <dapsim/io/dataset_file.hpp>
#include <dapsim/mlp/synthetic_digits.hpp>

namespace dapsim::cli {
namespace {

constexpr Index hidden_units = 32;
constexpr Index goal_iterations = 40;
constexpr double posted_gain = 30;
constexpr double affordable_seconds = 3600;  // for a dozen starts
constexpr double many_starts = 12;

/// No more patterns than keep the races short on the host.
Dataset race_data(const Arguments& arguments, const Setup& setup) {
  constexpr Index synthetic_inputs = 64;
  constexpr Index most_patterns = 2048;
  constexpr Index least_patterns = 256;
  if (!arguments.has("data")) return synthetic_digits(synthetic_inputs, most_patterns, setup.seed);
  Dataset data = read_dataset(paths(arguments.all("data")), data_options(arguments));
  const Index affordable =
      most_patterns * (synthetic_inputs + digit_classes) / (data.inputs.rows() + data.targets.rows());
  const Index count = std::min(data.patterns(), std::clamp(affordable, least_patterns, most_patterns));
  draw_to_end(data, count, setup.seed);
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

std::string describe(const Finish& finish) {
  if (!finish.reached) return fmt::format("not there after {} epochs", grouped(finish.epochs));
  const Recipe& recipe = finish.recipe;
  return fmt::format("{} epochs{}{}", grouped(finish.epochs),
                     recipe.batch > 1 ? fmt::format(", batch {}", recipe.batch) : "",
                     recipe.optimiser == Optimiser::cg
                         ? ""
                         : fmt::format(", rate {:g}, momentum {:g}", recipe.learning_rate, recipe.momentum));
}

std::string gain_verdict(double gain, bool reached) {
  if (gain >= posted_gain) return reached ? "holds" : "holds: a lower bound";
  if (!reached) return "undecided: a lower bound";
  if (gain <= 1) return "does not hold";
  return gain < posted_gain / 2 ? "cg wins, by under half of that" : "cg wins, by less than posted";
}

struct Results {
  Finish cg, batch, semi_batch, on_line, semi_batch_cg;
};

Results run_races(Race& race, Index patterns, bool linear_outputs) {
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

  ProgressBar bar;
  const auto races =
      static_cast<double>(1 + batch.size() + semi_batch.size() + on_line.size() + semi_batch_cg.size());
  double done = 0;
  const auto tried = [&] { bar.show(++done / races); };
  bar.set_status("tuning each way of training");
  return {
      race.best_of({Recipe{}}, 2 * goal_iterations, tried), race.best_of(batch, 75 * goal_iterations, tried),
      race.best_of(semi_batch, 5 * goal_iterations, tried), race.best_of(on_line, 2 * goal_iterations, tried),
      race.best_of(semi_batch_cg, 3 * goal_iterations, tried)};
}

void add_claims(Section& section, const Machine& machine, const Results& r) {
  const auto add_time = [&](const char* id, const char* title, const Finish& finish,
                            const std::string& verdict) {
    section.claims.push_back({id, title, std::nullopt, "s", "independent",
                              machine.seconds(finish.unfitted_cycles), machine.seconds(finish.cycles),
                              verdict});
    section.claims.back().extras.emplace_back("reached", finish.reached ? 1 : 0);
  };
  const double fewer = static_cast<double>(r.batch.epochs) / static_cast<double>(r.cg.epochs);
  const double sooner = r.batch.cycles / r.cg.cycles;
  section.claims.push_back({"cg-iterations", "iterations, backprop over cg", posted_gain, "x", "independent",
                            fewer, fewer, gain_verdict(fewer, r.batch.reached)});
  section.claims.push_back({"cg-machine-time", "machine time, backprop over cg", std::nullopt, "x",
                            "independent", r.batch.unfitted_cycles / r.cg.unfitted_cycles, sooner,
                            sooner > 1 ? "cg is quicker" : "backprop is quicker"});
  add_time("time-batch-cg", "batch cg", r.cg,
           fmt::format("{}, {} gradients", describe(r.cg), r.cg.evaluations));
  add_time("time-batch-backprop", "batch backprop", r.batch, describe(r.batch));
  add_time("time-semi-batch-backprop", "semi-batch backprop", r.semi_batch, describe(r.semi_batch));
  add_time("time-on-line-backprop", "on-line backprop", r.on_line, describe(r.on_line));
  add_time("time-semi-batch-cg", "semi-batch cg", r.semi_batch_cg, describe(r.semi_batch_cg));

  const Finish& quicker = r.on_line.reached && r.on_line.cycles < r.cg.cycles ? r.on_line : r.cg;
  const double ratio = r.semi_batch_cg.cycles / quicker.cycles;
  const bool beats_slower =
      !r.on_line.reached || r.semi_batch_cg.cycles < std::max(r.on_line.cycles, r.cg.cycles);
  std::string verdict = "does not hold";
  if (r.semi_batch_cg.reached && beats_slower)
    verdict = ratio < 1 ? "holds: it beats both" : "partly: it beats only the slower";
  section.claims.push_back({"semi-batch-cg", "semi-batch cg, over batch or on-line", std::nullopt, "x",
                            "independent", r.semi_batch_cg.unfitted_cycles / quicker.unfitted_cycles, ratio,
                            verdict});
  const double seconds = many_starts * machine.seconds(r.cg.cycles);
  section.claims.push_back(
      {"many-starts", "a dozen starts of batch cg", std::nullopt, "s", "independent",
       many_starts * machine.seconds(r.cg.unfitted_cycles), seconds,
       seconds < affordable_seconds ? "affordable: under an hour" : "not affordable: over an hour"});
}

}  // namespace

Section training_claims(const Arguments& arguments, const Setup& setup, Ledger& ledger) {
  Dataset data = race_data(arguments, setup);
  const Index patterns = data.patterns();
  const bool regression = data.classes.empty();
  const std::string sizes = fmt::format("{}:{}:{}", data.inputs.rows(), hidden_units, data.targets.rows());
  Race race(setup,
            parse_network(sizes, Activation::sigmoid, regression ? Activation::linear : Activation::sigmoid),
            std::move(data), goal_iterations, ledger);
  Section section{fmt::format("Training {} on {} {}, to a squared error of {}", sizes, grouped(patterns),
                              arguments.has("data") ? "patterns drawn from the data" : "synthetic digits",
                              figure(race.goal()))};
  add_claims(section, setup.machine, run_races(race, patterns, regression));
  section.notes.push_back(
      fmt::format("Every run starts from the same weights, and the goal is the loss that batch cg has after "
                  "{} iterations. Each row shows the best of several settings; batch cg has none to tune, "
                  "and the tuning is not charged to the others. The compromise is judged against the quicker "
                  "of batch cg and on-line backprop. This is one seed on one set: try --seed and --data.",
                  goal_iterations));
  return section;
}

}  // namespace dapsim::cli
