// What `dapsim train` does: reads the data, trains, saves and tests. For data that is in memory, `make_job`
// has the same defaults.
#pragma once

#include <dapsim/mlp/defaults.hpp>
#include <dapsim/study/predict.hpp>

namespace dapsim {

struct TrainRequest {
  TrainingChoices choices{};
  std::vector<std::filesystem::path> data{};
  std::optional<Index> synthetic{};  ///< instead of `data`: this many made-up digits, and others to test on
  std::vector<std::filesystem::path> test{};
  DataOptions reading{};  ///< what the network knows is added to these
  std::optional<std::filesystem::path> resume{};
  std::optional<std::filesystem::path> output{};  ///< where to save the model
  std::optional<std::filesystem::path> curve{};
  EmulatorOptions emulator{};  ///< the format is that of the choices
  Ranks* ranks = nullptr;      ///< as in RunOptions. Only rank 0 tests and writes
};

/// How to follow a run, and to stop it. All but the first may be called from several threads at once.
struct TrainWatcher {
  std::function<void()> on_begin = [] {};  ///< the files have been read
  std::function<void(double share_done)> on_step = [](double) {};
  std::function<void(const EpochRecord&)> on_epoch = [](const EpochRecord&) {};
  /// Where the copy is that a long run keeps in case it is killed, or why there is none.
  std::function<void(const std::string&)> on_news = [](const std::string&) {};
  /// A run that is stopped saves its model even if it has no output, and replaces no file.
  std::function<bool()> wants_stop = [] { return false; };
};

struct TrainOutcome {
  Machine machine;
  TrainingResult result;
  std::vector<std::string> warnings{};
  bool interrupted = false;                      ///< on any rank
  std::optional<std::filesystem::path> saved{};  ///< where the model went
  std::optional<std::filesystem::path> curve{};
  std::optional<Evaluation> test{};
  Ledger ledger{};  ///< of the training and the test
  EnumMap<Phase, Cycles> phases{};
};

TrainOutcome run_train(const TrainRequest& request, const TrainWatcher& watcher = {});

}  // namespace dapsim
