// dapsim train: trains a network on the array.
#include <atomic>

#include <fmt/format.h>
#include <nlohmann/json.hpp>

#include <dapsim/cli/cluster/cluster.hpp>
#include <dapsim/cli/data_options.hpp>
#include <dapsim/cli/files.hpp>
#include <dapsim/cli/interrupt.hpp>
#include <dapsim/cli/network_options.hpp>
#include <dapsim/cli/progress.hpp>
#include <dapsim/cli/train/job.hpp>
#include <dapsim/cli/train/safety_copy.hpp>
#include <dapsim/cli/train/summary.hpp>
#include <dapsim/io/model_file.hpp>
#include <dapsim/simulator/host/threads.hpp>
#include <dapsim/study/text.hpp>

namespace dapsim::cli {
namespace {

TrainingResult train_with_progress(const Setup& setup, TrainingJob& job, SafetyCopy* copy) {
  ProgressBar bar;
  std::atomic<Index> steps = 0;
  job.run.carry_on = [&](Index planned) {
    if (bar.visible())
      bar.show(static_cast<double>(++steps) / static_cast<double>(planned) /
               static_cast<double>(job.run.starts));
    return interruption() == 0;
  };
  job.run.on_epoch = [&](const EpochRecord& record) {
    bar.set_status(fmt::format("epoch {}  loss {}", record.epoch, figure(record.loss)));
  };
  if (copy != nullptr)
    job.run.save = [&](const Model& model, const Checkpoint& checkpoint) {
      copy->save(model, checkpoint, bar);
    };
  catch_interrupts();
  return train(setup.machine, setup.emulator, std::move(job.model), std::move(job.checkpoint),
               std::move(job.data), job.run);
}

/// Returns where, if anywhere.
std::optional<std::string> save(const Arguments& arguments, const TrainingResult& result) {
  if (std::ranges::count(result.starts, Ending::interrupted, &StartResult::ending) > 0) note_interrupt();
  std::optional<std::string> path = arguments.text("output");
  if (!path && interruption() == 0) return path;
  path = path ? unless_replacing(*path) : claim_model_name(path, "interrupted").native();
  write_model(*path, result.model, &result.checkpoint);
  return path;
}

void save_and_report(const Arguments& arguments, const Setup& setup, const TrainingJob& job,
                     const TrainingResult& result, const SafetyCopy& copy, Output out) {
  const std::optional<std::string> saved = save(arguments, result);
  copy.remove();
  std::optional<std::string> curve = arguments.text("curve");
  if (curve) write_curve(*(curve = unless_replacing(*curve)), setup.machine, result);
  summarise(setup, result, job.test, out);
  if (arguments.has("synthetic"))
    out.text += "\nThe patterns are synthetic digits: the accuracy says nothing about real handwriting.\n";
  for (const std::string& warning : job.warnings)
    out.text += "\n" + paragraph(fmt::format("Warning: {}.", warning));
  out.json["warnings"] = job.warnings;
  out.json["synthetic"] = arguments.has("synthetic");
  if (arguments.has("report")) out.json["curves"] = learning_curves(setup.machine, result);
  if (curve != arguments.text("curve"))
    out.text += fmt::format("\nThe curve is in {}.\n", curve.value_or(""));
  if (!saved) return;
  const bool stopped = interruption() != 0;
  out.json["model"] = *saved;
  out.text += fmt::format("\n{} {}.{}\n", stopped ? "Interrupted; saved" : "Saved", *saved,
                          stopped ? " Carry on with --resume." : "");
}

void run_train(const Arguments& arguments, Output out) {
  Setup setup(arguments);
  TrainingJob job = prepare_job(arguments, setup);
  SafetyCopy copy(arguments.text("output"));
  save_and_report(arguments, setup, job, train_with_progress(setup, job, &copy), copy, out);
}

void run_on_ranks(const Arguments& arguments, Output out, Cluster& cluster) {
  Setup setup(arguments);
  setup.take_device(arguments, cluster.rank_on_host());
  Index& threads = setup.emulator.threads;
  if (threads == 0) threads = std::min(cluster.cores(), host::available_threads());
  const bool writes = cluster.rank() == 0;
  TrainingJob job = prepare_job(arguments, setup);
  const bool divides =
      job.run.starts > 1 || job.checkpoint.recipe.batch_size(job.data.patterns()) == job.data.patterns();
  if (!divides) {
    const std::string fault = fmt::format(
        "one run in batches of {} cannot use several ranks: each step needs the one before, and is too short "
        "to "
        "repay combining their gradients. Use --batch all, or --restarts, or one rank",
        job.checkpoint.recipe.batch);
    if (arguments.has("batch")) throw InputError(fault);
    job.warnings.push_back("rank 0 did all the work, since " + fault);
  }
  if (!writes) job.test = {};
  job.run.ranks = &cluster;
  SafetyCopy copy(arguments.text("output"));
  const TrainingResult result = train_with_progress(setup, job, writes ? &copy : nullptr);
  const Index all_threads = cluster.sum(threads);
  if (!writes) return;
  save_and_report(arguments, setup, job, result, copy, out);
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
        "or cifar-small (one hidden layer of 128)"},
       {"test", "DATA...", "patterns to score the result on; they never steer training"},
       {"synthetic", "N", "instead of DATA, make N synthetic digits, and others to test on"},
       {"output,o", "OUT.onnx", "save the model", {}, guard_model},
       {"resume", "FILE", "carry on from a model, with its settings unless others are given"},
       {"curve", "OUT.csv", "write the learning curve", {}, guard_curve},
       {"checkpoint-every", "SECONDS",
        "keep a copy of the model beside the output, in case the run is killed (60)"},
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
       {"activation", "NAME",
        "of the hidden layers: sigmoid, bipolar, tanh, relu or linear (relu for adam or images, else "
        "sigmoid)",
        names<Activation>},
       {"output-activation", "NAME", "any of those, or softmax (softmax for classes, linear for regression)",
        names<Activation>},
       {"loss", "NAME", "squared or cross-entropy (cross-entropy for classes)", names<Loss>},
       {"optimizer", "NAME",
        "adam, cg, backprop, rprop or manhattan (adam; cg for --batch all; backprop for images, or if a "
        "rate, momentum or schedule is given)",
        names<Optimiser>},
       {"batch", "all|N", "patterns in a step; 1 is on-line (to suit the optimizer and the data)"},
       {"epochs", "N", "passes over the data, after any that a resumed model has had (to suit the batch)"},
       {"learning-rate", "X",
        "for adam, backprop and manhattan; rprop's first step; semi-batch cg's longest (to suit the batch)"},
       {"momentum", "X", "for backprop (0.9)"},
       {"schedule", "F[/N]",
        "multiply the learning rate by F every N epochs, or keep it 'constant'; either way, do not average "
        "the weights"},
       {"weight-decay", "X", "add X times half the sum of squared weights to the loss (to suit the data)"},
       {"target-loss", "X", "stop when the training loss is this low"},
       {"validation", "SHARE",
        "hold out this share of DATA (0, but 0.1 of 200 patterns or more for --patience and --restarts)"},
       {"patience", "N", "stop after N epochs with no better loss, and keep the best"},
       {"restarts", "N", "train from N random starts, and keep the best (1)"},
       option::machine,
       option::grid,
       option::format,
       option::kernel,
       option::engine,
       option::device,
       option::threads,
       option::seed},
      run_train,
      run_on_ranks};
}

}  // namespace dapsim::cli
