// Grother's claims about training, judged by the races of several seeds.
#include <algorithm>

#include <fmt/format.h>

#include <dapsim/cli/options/data_options.hpp>
#include <dapsim/cli/reproduce/claim.hpp>
#include <dapsim/cli/reproduce/heats.hpp>
#include <dapsim/cli/terminal/progress.hpp>
#include <dapsim/io/dataset_file.hpp>
#include <dapsim/study/text.hpp>

namespace dapsim::cli {
namespace {

constexpr double posted_gain = 30;
constexpr double affordable_seconds = 3600;  // for a dozen starts
constexpr double many_starts = 12;

constexpr const char* fewer_iterations =
    "conjgrad typically converges in 30 times fewer iterations than backprop";
constexpr const char* undeniably = "conjgrad is undeniably the way to do it";
constexpr const char* compromise = "a semi batch, conjugate gradient method looks a good compromise";
constexpr const char* many_positions =
    "Such speed permits MLPs, trained from many initial random weight positions, to be optimised";

using Heats = std::vector<Heat>;
using Method = Finish Heat::*;
/// The unfitted or the calibrated one.
using Clock = Cycles Finish::*;
using Figure = std::function<double(const Heat&, Clock)>;

const Heat& median(const Heats& heats, const Figure& of, Clock clock = &Finish::cycles) {
  std::vector<std::pair<double, Index>> ranked(heats.size());
  for (Index i = 0; i < heats.size(); ++i) ranked[i] = {of(heats[i], clock), i};
  std::ranges::sort(ranked);
  return heats[ranked[ranked.size() / 2].second];
}

/// Fills in a claim's medians and its range.
Claim over_seeds(Claim claim, const Heats& heats, const Figure& of) {
  claim.unfitted = of(median(heats, of, &Finish::unfitted_cycles), &Finish::unfitted_cycles);
  claim.modelled = of(median(heats, of), &Finish::cycles);
  claim.range = {claim.unfitted, claim.unfitted};
  Interval modelled{claim.modelled, claim.modelled};
  for (const Heat& heat : heats) {
    claim.range.take_in(of(heat, &Finish::unfitted_cycles));
    modelled.take_in(of(heat, &Finish::cycles));
  }
  claim.extras = {{"seeds", heats.size()}, {"modelled_low", modelled.low}, {"modelled_high", modelled.high}};
  return claim;
}

/// A miss gives only a lower bound, so the median is one too if a miss is not above it.
bool median_reached(const Heats& heats, Method method, const Figure& of) {
  const double middle = of(median(heats, of), &Finish::cycles);
  return std::ranges::all_of(
      heats, [&](const Heat& heat) { return (heat.*method).reached || of(heat, &Finish::cycles) > middle; });
}

Index seeds_where(const Heats& heats, const std::function<bool(const Heat&)>& holds) {
  return static_cast<Index>(std::ranges::count_if(heats, holds));
}

bool beats(const Finish& one, const Finish& other) {
  return one.reached && (!other.reached || one.cycles < other.cycles);
}

const Finish& quicker_extreme(const Heat& heat) {
  return beats(heat.on_line, heat.cg) ? heat.on_line : heat.cg;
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

Claim iterations_claim(const Heats& heats) {
  const Figure fewer = [](const Heat& heat, Clock) {
    return static_cast<double>(heat.batch.epochs) / static_cast<double>(heat.cg.epochs);
  };
  Claim claim = over_seeds(
      {"cg-iterations", "iterations, backprop over cg", posted_gain, "x", "independent", {fewer_iterations}},
      heats, fewer);
  claim.verdict = gain_verdict(claim.modelled, median_reached(heats, &Heat::batch, fewer));
  return claim;
}

/// Whether full-batch cg is "the way to do it", beside one way of running backprop.
Claim rival_claim(const Heats& heats, const char* id, const char* title, Method rival) {
  Claim claim =
      over_seeds({id, title, std::nullopt, "x", "independent", {undeniably}}, heats,
                 [=](const Heat& heat, Clock clock) { return (heat.*rival).*clock / heat.cg.*clock; });
  const Index wins = seeds_where(heats, [=](const Heat& heat) { return beats(heat.cg, heat.*rival); });
  const std::string_view verdict = wins == heats.size() ? "holds" : "not undeniable";
  claim.verdict = fmt::format("{}: cg is quicker on {} of {} seeds", verdict, wins, heats.size());
  return claim;
}

Claim time_claim(const Heats& heats, const Machine& machine, const char* id, const char* title, Method method,
                 const char* quote) {
  const Figure seconds = [&](const Heat& heat, Clock clock) {
    return machine.seconds((heat.*method).*clock);
  };
  Claim claim = over_seeds({id, title, std::nullopt, "s", "independent", {quote}}, heats, seconds);
  const Finish& middle = median(heats, seconds).*method;
  claim.verdict = describe(middle);
  if (method == &Heat::cg) claim.verdict += fmt::format(", {} gradients", middle.evaluations);
  const Index misses = seeds_where(heats, [=](const Heat& heat) { return !(heat.*method).reached; });
  if (misses > 0) claim.verdict += fmt::format("; {} of {} seeds missed the goal", misses, heats.size());
  claim.extras.emplace_back("reached", median_reached(heats, method, seconds) ? 1 : 0);
  return claim;
}

Claim compromise_claim(const Heats& heats) {
  Claim claim = over_seeds({"semi-batch-cg",
                            "semi-batch cg, over batch or on-line",
                            std::nullopt,
                            "x",
                            "independent",
                            {compromise}},
                           heats, [](const Heat& heat, Clock clock) {
                             return heat.semi_batch_cg.*clock / quicker_extreme(heat).*clock;
                           });
  const Index both =
      seeds_where(heats, [](const Heat& heat) { return beats(heat.semi_batch_cg, quicker_extreme(heat)); });
  const Index either = seeds_where(heats, [](const Heat& heat) {
    return beats(heat.semi_batch_cg, heat.cg) || beats(heat.semi_batch_cg, heat.on_line);
  });
  std::string_view verdict = 2 * either > heats.size() ? "partly" : "does not hold";
  if (2 * both > heats.size()) verdict = "holds";
  claim.verdict = fmt::format("{}: it beats both on {} of {} seeds", verdict, both, heats.size());
  return claim;
}

Claim many_starts_claim(const Heats& heats, const Machine& machine) {
  Claim claim = over_seeds(
      {"many-starts", "a dozen starts of batch cg", std::nullopt, "s", "independent", {many_positions}},
      heats, [&](const Heat& heat, Clock clock) { return many_starts * machine.seconds(heat.cg.*clock); });
  claim.verdict =
      claim.modelled < affordable_seconds ? "affordable: under an hour" : "not affordable: over an hour";
  return claim;
}

}  // namespace

Section training_claims(const Arguments& arguments, const Setup& setup, Ledger& ledger) {
  std::optional<Dataset> data;
  if (arguments.has("data")) data = read_dataset(paths(arguments.all("data")), data_options(arguments));
  ProgressBar bar;
  bar.set_status("tuning each way of training");
  const Heats heats = run_heats(setup, data, [&](double done) { bar.show(done); });
  for (const Heat& heat : heats) ledger.add(heat.ledger, 1);

  const Machine& machine = setup.machine;
  const Heat& typical = median(heats, [](const Heat& heat, Clock) { return heat.goal; });
  return {
      .title =
          fmt::format("Training {} on {} {}: medians of {} seeds", typical.net, grouped(typical.patterns),
                      data ? "patterns drawn from the data" : "synthetic digits", heats.size()),
      .claims = {iterations_claim(heats),
                 rival_claim(heats, "cg-machine-time", "machine time, backprop over cg", &Heat::batch),
                 rival_claim(heats, "cg-against-semi-batch", "the same for semi-batch backprop",
                             &Heat::semi_batch),
                 time_claim(heats, machine, "time-batch-cg", "batch cg", &Heat::cg, undeniably),
                 time_claim(heats, machine, "time-batch-backprop", "batch backprop", &Heat::batch,
                            undeniably),
                 time_claim(heats, machine, "time-semi-batch-backprop", "semi-batch backprop",
                            &Heat::semi_batch, undeniably),
                 time_claim(heats, machine, "time-on-line-backprop", "on-line backprop", &Heat::on_line,
                            compromise),
                 time_claim(heats, machine, "time-semi-batch-cg", "semi-batch cg", &Heat::semi_batch_cg,
                            compromise),
                 compromise_claim(heats), many_starts_claim(heats, machine)},
      .notes = {fmt::format(
          "The ranges are over seeds {} to {}, and the settings shown are those of the median seed. For one "
          "seed, "
          "every run starts from the same weights, and the goal is the squared error that batch cg has after "
          "{} "
          "iterations, whose median is {}. Each row shows the best of several settings; batch cg has none to "
          "tune, and the tuning is not charged to the others. The post compares cg with batch backprop only. "
          "The compromise is judged against the quicker of batch cg and on-line backprop. This is one set of "
          "data: try others with --data.",
          setup.seed, setup.seed + heats.size() - 1, goal_iterations, figure(typical.goal))},
      .over_seeds = true};
}

}  // namespace dapsim::cli
