// dapsim train: trains a network on the array.
#include <atomic>

#include <fmt/format.h>
#include <nlohmann/json.hpp>

#include <dapsim/cli/cluster/cluster.hpp>
#include <dapsim/cli/data_options.hpp>
#include <dapsim/cli/files.hpp>
#include <dapsim/cli/network_options.hpp>
#include <dapsim/cli/progress.hpp>
#include <dapsim/cli/report/report.hpp>
#include <dapsim/cli/report/series.hpp>
#include <dapsim/cli/text.hpp>
#include <dapsim/cli/train/job.hpp>
#include <dapsim/cli/train/summary.hpp>
#include <dapsim/io/model_file.hpp>
#include <dapsim/io/output_file.hpp>
#include <dapsim/simulator/host/threads.hpp>

namespace dapsim::cli {
namespace {

/// For a run that is interrupted with nowhere to save: it must lose neither its work nor another file.
std::string unused_name() {
  const std::filesystem::path folder = is_writable(".") ? "" : std::filesystem::temp_directory_path();
  std::filesystem::path name = folder / "interrupted.onnx";
  for (Index i = 2; exists(name); ++i) name = folder / fmt::format("interrupted-{}.onnx", i);
  return name;
}

TrainingResult train_with_progress(const Setup& setup, TrainingJob& job) {
  ProgressBar bar;
  std::atomic<Index> steps = 0;
  job.run.carry_on = [&](Index planned) {
    if (bar.visible())
      bar.show(static_cast<double>(++steps) / static_cast<double>(planned) /
               static_cast<double>(job.run.starts));
    return !interrupted();
  };
  job.run.on_epoch = [&](const EpochRecord& record) {
    bar.set_status(fmt::format("epoch {}  loss {}", record.epoch, figure(record.loss)));
  };
  catch_interrupts();
  return train(setup.machine, setup.emulator, std::move(job.model), std::move(job.checkpoint),
               std::move(job.data), job.run);
}

void save_and_report(const Arguments& arguments, const Setup& setup, const TrainingJob& job,
                     const TrainingResult& result, Output out) {
  const bool stopped = std::ranges::count(result.starts, Ending::interrupted, &StartResult::ending) > 0;
  std::optional<std::string> saved = arguments.text("output");
  if (stopped && !saved) saved = unused_name();
  if (saved) write_model(*saved, result.model, &result.checkpoint);
  if (const auto path = arguments.text("curve")) write_curve(*path, setup.machine, result);
  summarise(setup, result, job.test, out);
  if (arguments.has("synthetic"))
    out.text += "\nThe patterns are synthetic digits: the accuracy says nothing about real handwriting.\n";
  for (const std::string& warning : job.warnings)
    out.text += "\n" + paragraph(fmt::format("Warning: {}.", warning));
  out.json["warnings"] = job.warnings;
  out.json["synthetic"] = arguments.has("synthetic");
  if (arguments.has("report")) out.json["curves"] = learning_curves(setup.machine, result);
  if (!saved) return;
  out.json["model"] = *saved;
  out.text += fmt::format("\n{} {}.{}\n", stopped ? "Interrupted; saved" : "Saved", *saved,
                          stopped ? " Carry on with --resume." : "");
}

void run(const Arguments& arguments, Output out) {
  Setup setup(arguments);
  TrainingJob job = prepare_job(arguments, setup);
  save_and_report(arguments, setup, job, train_with_progress(setup, job), out);
}

void run_on_ranks(const Arguments& arguments, Output out, Cluster& cluster) {
  Setup setup(arguments);
  Index& threads = setup.emulator.threads;
  if (threads == 0) threads = std::min(cluster.cores(), host::available_threads());
  const bool writes = cluster.rank() == 0;
  TrainingJob job = prepare_job(arguments, setup);
  if (!writes) job.test = {};
  job.run.ranks = &cluster;
  const TrainingResult result = train_with_progress(setup, job);
  const Index all_threads = cluster.sum(threads);
  if (!writes) return;
  save_and_report(arguments, setup, job, result, out);
  out.json["cluster"] = {
      {"ranks", cluster.size()}, {"threads", all_threads}, {"combining_seconds", cluster.combining.count()}};
  out.text += fmt::format("\nIt ran on {} ranks, with {} threads in all.\n", cluster.size(), all_threads);
}

}  // namespace

Command train_command() {
  return {
      "train",
      "Train a network on the grid",
      "DATA... [--net SIZES] [--test DATA] [-o M.onnx]",
      "digits.csv --test more-digits.csv --net 64:32:10 -o digits.onnx",
      {{"net", "SIZES",
        "the sizes of the layers, inputs first, as in 64:32:10 or 3x32x32:conv32k5p2:maxpool2:dropout0.5:10, "
        "or cifar-small (one hidden layer of 64)"},
       {"test", "DATA...", "patterns to score the result on; they never steer training"},
       {"synthetic", "N", "instead of DATA, make N synthetic digits, and others to test on"},
       {"output,o", "OUT.onnx", "save the model", {}, guard_model},
       {"resume", "FILE", "carry on from a model, with its settings unless others are given"},
       {"curve", "OUT.csv", "write the learning curve", {}, guard_curve},
       option::report,
       option::label_column,
       option::ignore_column,
       option::categorical,
       option::missing,
       option::header,
       option::no_header,
       option::skip_rows,
       {"task", "NAME", "classification or regression (from the labels)", names<Task>},
       {"crop", "N", "move each training image by up to N pixels each way, at random"},
       {"flip", "", "mirror half the training images, at random"},
       {"no-scaling", "", "take inputs and targets as they are"},
       option::activation,
       {"output-activation", "NAME", "any of those, or softmax (softmax for classes, linear for regression)",
        names<Activation>},
       {"loss", "NAME", "squared or cross-entropy (cross-entropy for classes)", names<Loss>},
       {"optimizer", "NAME",
        "cg, backprop, rprop or manhattan (cg; backprop for small batches or over 30,000 patterns)",
        names<Optimiser>},
       {"batch", "all|N", "patterns in a step; 1 is on-line (to suit the optimizer and the data)"},
       {"epochs", "N", "passes over the data, after any that a resumed model has had (to suit the batch)"},
       {"learning-rate", "X",
        "for backprop and manhattan; rprop's first step; semi-batch cg's longest (to suit the batch)"},
       {"momentum", "X", "for backprop (0.9)"},
       {"schedule", "F[/N]", "multiply the learning rate by F every N epochs, or keep it 'constant'"},
       {"weight-decay", "X", "add X times half the sum of squared weights to the loss (a little)"},
       {"target-loss", "X", "stop when the training loss is this low"},
       {"validation", "SHARE", "hold out this share of DATA (0.1 for --patience and --restarts, else 0)"},
       {"patience", "N", "stop after N epochs with no better validation loss, and keep the best"},
       {"restarts", "N", "train from N random starts, and keep the best by validation loss (1)"},
       option::machine,
       option::grid,
       option::format,
       option::kernel,
       option::engine,
       option::device,
       option::threads,
       option::seed},
      run,
      run_on_ranks};
}

}  // namespace dapsim::cli
