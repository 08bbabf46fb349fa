// dapsim train: trains a network on the array.
#include <dapsim/study/train.hpp>

#include <fmt/format.h>
#include <nlohmann/json.hpp>

#include <dapsim/cli/cluster/cluster.hpp>
#include <dapsim/cli/options/data_options.hpp>
#include <dapsim/cli/options/files.hpp>
#include <dapsim/cli/options/training_options.hpp>
#include <dapsim/cli/print/training_summary.hpp>
#include <dapsim/cli/terminal/interrupt.hpp>
#include <dapsim/cli/terminal/progress.hpp>
#include <dapsim/simulator/host/threads.hpp>
#include <dapsim/study/text.hpp>

namespace dapsim::cli {
namespace {

TrainRequest train_request(const Arguments& arguments, const Setup& setup, Ranks* ranks) {
  setup.require_values();
  return {.choices = training_choices(arguments, setup),
          .data = arguments.has("synthetic") ? arguments.operands(0, 0) : arguments.operands(1, SIZE_MAX),
          .synthetic = arguments.whole("synthetic", 1),
          .test = paths(arguments.all("test")),
          .reading = data_options(arguments),
          .resume = arguments.text("resume"),
          .output = arguments.text("output"),
          .curve = arguments.text("curve"),
          .emulator = setup.emulator,
          .ranks = ranks};
}

TrainOutcome train_at_terminal(const TrainRequest& request) {
  std::optional<ProgressBar> bar;
  TrainOutcome outcome = run_train(
      request,
      {.on_begin =
           [&] {
             bar.emplace();
             catch_interrupts();
           },
       .on_step = [&](double share_done) { bar.value().show(share_done); },
       .on_epoch =
           [&](const EpochRecord& record) {
             bar.value().set_status(fmt::format("epoch {}  loss {}", record.epoch, figure(record.loss)));
           },
       .on_news = [&](const std::string& news) { bar.value().say("dapsim: " + printable(news)); },
       .wants_stop = [] { return interruption() != 0; }});
  if (outcome.interrupted) note_interrupt();
  return outcome;
}

void print_training(const Arguments& arguments, Setup setup, const TrainOutcome& outcome, Output out) {
  setup.machine = outcome.machine;
  setup.emulator.format = outcome.result.checkpoint.format;
  summarise(setup, outcome, out);
  if (arguments.has("synthetic"))
    out.text += "\nThe patterns are synthetic digits: the accuracy says nothing about real handwriting.\n";
  add_warnings(out, outcome.warnings);
  out.json["synthetic"] = arguments.has("synthetic");
  if (arguments.has("report")) out.json["curves"] = learning_curves(setup.machine, outcome.result);
  if (outcome.curve && outcome.curve->native() != arguments.text("curve"))
    out.text += fmt::format("\nThe curve is in {}.\n", outcome.curve->native());
  if (!outcome.saved) return;
  const bool stopped = interruption() != 0;
  out.json["model"] = outcome.saved->native();
  out.text += fmt::format("\n{} {}.{}\n", stopped ? "Interrupted; saved" : "Saved", outcome.saved->native(),
                          stopped ? " Carry on with --resume." : "");
}

void train_alone(const Arguments& arguments, Output out) {
  const Setup setup(arguments);
  print_training(arguments, setup, train_at_terminal(train_request(arguments, setup, nullptr)), out);
}

void train_on_ranks(const Arguments& arguments, Output out, Cluster& cluster) {
  Setup setup(arguments);
  setup.take_device(arguments, cluster.rank_on_host());
  Index& threads = setup.emulator.threads;
  if (threads == 0) threads = std::min(cluster.cores(), host::available_threads());
  const TrainOutcome outcome = train_at_terminal(train_request(arguments, setup, &cluster));
  const Index all_threads = cluster.sum(threads);
  if (cluster.rank() != 0) return;
  print_training(arguments, setup, outcome, out);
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
       {"test", "DATA...", "patterns to score the result on; they never steer training", {}, Takes::data_set},
       {"synthetic", "N", "instead of DATA, make N synthetic digits, and others to test on"},
       {"output,o", "OUT.onnx", "save the model", {}, Takes::output},
       {"resume",
        "FILE",
        "carry on from a model, with its settings unless others are given",
        {},
        Takes::input},
       {"curve", "OUT.csv", "write the learning curve", {}, Takes::output},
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
       switch_option("flip", "mirror half the training images, at random"),
       switch_option("no-scaling", "take inputs and targets as they are"),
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
      train_alone,
      train_on_ranks,
      true};
}

}  // namespace dapsim::cli
