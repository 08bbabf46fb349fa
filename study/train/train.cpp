#include <dapsim/study/train.hpp>

#include <atomic>

#include <fmt/format.h>

#include <dapsim/io/file/output_file.hpp>
#include <dapsim/io/file/place.hpp>
#include <dapsim/io/model_file.hpp>
#include <dapsim/io/result_file.hpp>
#include <dapsim/study/train/safety_copy.hpp>
#include <dapsim/study/train/training_data.hpp>

namespace dapsim {
namespace {

/// Finds what it can before the data is read, which may take long. Returns any model to resume.
std::optional<Resumed> check_request(const TrainRequest& request, bool writes) {
  if (writes && request.output) guard_result(*request.output, ResultKind::model);
  if (writes && request.curve) guard_result(*request.curve, ResultKind::curve);
  for (const std::filesystem::path& file : request.test) {
    std::error_code unknown;
    if (!exists(file, unknown)) Place{.file = file.native()}.fail("cannot open it: there is no such file");
  }
  std::optional<Resumed> resumed;
  if (request.resume) {
    SavedModel saved = read_model(*request.resume);
    resumed = Resumed{std::move(saved.model), std::move(saved.checkpoint), request.resume->native()};
  }
  check_choices(request.choices, resumed);
  return resumed;
}

/// A batch that was only a default earns a warning, and one that was chosen is refused.
void check_divides(TrainingJob& job, Index patterns, bool batch_was_chosen) {
  if (job.run.starts > 1 || job.checkpoint.recipe.batch_size(patterns) == patterns) return;
  const std::string fault = fmt::format(
      "one run in batches of {} cannot use several ranks: each step needs the one before, and is too short "
      "to repay combining their gradients. Use --batch all, or --restarts, or one rank",
      job.checkpoint.recipe.batch);
  if (batch_was_chosen) throw InputError(fault);
  job.warnings.push_back("rank 0 did all the work, since " + fault);
}

/// `copy` may be null.
TrainOutcome train_watched(TrainingJob job, Dataset data, const EmulatorOptions& emulator,
                           const TrainWatcher& watcher, SafetyCopy* copy) {
  std::atomic<Index> steps = 0;
  job.run.carry_on = [&, starts = static_cast<double>(job.run.starts)](Index planned) {
    watcher.on_step(static_cast<double>(++steps) / static_cast<double>(planned) / starts);
    return !watcher.wants_stop();
  };
  job.run.on_epoch = watcher.on_epoch;
  if (copy != nullptr) {
    job.run.save = [&](const Model& model, const Checkpoint& checkpoint) {
      if (const auto news = copy->save(model, checkpoint)) watcher.on_news(*news);
    };
  }
  Machine machine = job.machine;
  std::vector<std::string> warnings = job.warnings;
  watcher.on_begin();
  TrainingResult result = train(std::move(job), std::move(data), emulator);
  const bool interrupted = watcher.wants_stop() ||
                           std::ranges::count(result.starts, Ending::interrupted, &StartResult::ending) > 0;
  return {std::move(machine), std::move(result), std::move(warnings), interrupted};
}

void save_results(const TrainRequest& request, const SafetyCopy& copy, TrainOutcome& outcome) {
  const auto place_for = [&](const std::filesystem::path& path) {
    return outcome.interrupted ? claim_or_beside(path, "interrupted") : path;
  };
  if (request.output || outcome.interrupted) {
    outcome.saved = request.output ? place_for(*request.output) : claim_model_name({}, "interrupted");
    write_model(*outcome.saved, outcome.result.model, &outcome.result.checkpoint);
  }
  copy.remove();
  if (!request.curve) return;
  outcome.curve = place_for(*request.curve);
  write_curve(*outcome.curve, outcome.machine, outcome.result);
}

void add_test(const Dataset& test, EmulatorOptions options, Kernel kernel, TrainOutcome& outcome) {
  options.format = outcome.result.checkpoint.format;
  Emulator emulator(outcome.machine, options);
  outcome.test = evaluate(predict(emulator, outcome.result.model, test.inputs, kernel), test);
  outcome.ledger.add(emulator.ledger(), 1);
  outcome.phases[Phase::scoring] += emulator.ledger().cycles();
}

}  // namespace

TrainOutcome run_train(const TrainRequest& request, const TrainWatcher& watcher) {
  const bool writes = request.ranks == nullptr || request.ranks->rank() == 0;
  std::optional<Resumed> resumed = check_request(request, writes);
  Dataset data = training_set(request, resumed);
  TrainingJob job = make_job(request.choices, data, std::move(resumed));
  Dataset test = test_set(request, job, data);
  job.warnings.insert(job.warnings.end(), test.warnings.begin(), test.warnings.end());
  if (!writes) test = {};
  job.run.ranks = request.ranks;
  if (request.ranks != nullptr) check_divides(job, data.patterns(), request.choices.batch.has_value());

  // Training settles `automatic` for its own steps, but the test may do better by another kernel.
  const Kernel kernel = job.checkpoint.recipe.kernel;
  SafetyCopy copy(request.output);
  TrainOutcome outcome =
      train_watched(std::move(job), std::move(data), request.emulator, watcher, writes ? &copy : nullptr);
  if (!writes) return outcome;
  save_results(request, copy, outcome);
  outcome.ledger = outcome.result.ledger;
  outcome.phases = by_phase(outcome.ledger);
  if (test.patterns() > 0) add_test(test, request.emulator, kernel, outcome);
  return outcome;
}

}  // namespace dapsim
