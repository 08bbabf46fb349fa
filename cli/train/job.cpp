#include <dapsim/cli/train/job.hpp>

#include <algorithm>

#include <fmt/format.h>

#include <dapsim/cli/data_options.hpp>
#include <dapsim/cli/train/choices.hpp>
#include <dapsim/io/dataset_file.hpp>
#include <dapsim/io/file/place.hpp>
#include <dapsim/io/model_file.hpp>
#include <dapsim/io/text/text.hpp>
#include <dapsim/mlp/cost.hpp>
#include <dapsim/mlp/defaults.hpp>
#include <dapsim/mlp/synthetic_digits.hpp>
#include <dapsim/simulator/machine_file.hpp>

namespace dapsim::cli {
namespace {

constexpr Index default_synthetic_inputs = 64;
constexpr Index synthetic_test_patterns = 2000;
constexpr Index most_synthetic_test_values = max_units;

Dataset training_set(const Arguments& arguments, const Setup& setup, const DataOptions& options) {
  const auto patterns = arguments.whole("synthetic", 1);
  if (lower_case(trimmed(options.label_column)) == "none")
    throw InputError("training needs labels, so --label-column cannot be none");
  if (!patterns) return read_dataset(arguments.operands(1, SIZE_MAX), options);
  arguments.operands(0, 0);
  if (options.features != 0 && options.outputs != digit_classes) {
    throw InputError(
        fmt::format("synthetic digits need a net with {} outputs, not {}", digit_classes, options.outputs));
  }
  return synthetic_digits(options.features == 0 ? default_synthetic_inputs : options.features, *patterns,
                          setup.seed);
}

void start_new(const Arguments& arguments, const Choices& choices, const Setup& setup, TrainingJob& job) {
  DataOptions options = data_options(arguments);
  const auto sizes = arguments.text("net");
  if (sizes) {
    const Network network = parse_network(*sizes);
    // A net that cannot fit even with one pattern is refused before any are read or made.
    price(setup.machine, setup.emulator, network, {.batch = 1}).memory.require_fit(setup.machine);
    options = suiting(network, std::move(options));
  }
  job.data = training_set(arguments, setup, options);
  job.model.network =
      choices.network(sizes.value_or(fmt::format("{}:{}:{}", job.data.inputs.rows(), default_hidden_units,
                                                 job.data.targets.rows())),
                      job.data);
  job.checkpoint.recipe = choices.recipe(job.model.network, job.data, nullptr);
}

/// An activation that the text leaves open, and so takes either default, may be any.
bool describes(const std::string& text, const Network& network) {
  const Network one = parse_network(text, Activation::relu, Activation::relu);
  const Network other = parse_network(text, Activation::tanh, Activation::tanh);
  if (one.describe() != network.describe()) return false;
  if (one.stages().size() != network.stages().size()) return true;  // an imported net's extra scaling
  for (Index i = 0; i < one.stages().size(); ++i) {
    const Activation written = one.stages()[i].activation;
    if (written == other.stages()[i].activation && written != network.stages()[i].activation) return false;
  }
  return true;
}

/// The command that began the run may be given again with --resume, but not one for another network.
void check_same_network(const Arguments& arguments, const Network& network) {
  const auto first = std::ranges::find_if(
      network.stages(), [](const Network::Stage& stage) { return !stage.layer->weight_shape().empty(); });
  const bool same =
      (!arguments.has("net") || describes(arguments.all("net").back(), network)) &&
      arguments.choice<Activation>("output-activation").value_or(network.output_activation()) ==
          network.output_activation() &&
      (network.stages().end() - first <= 1 ||
       arguments.choice<Activation>("activation").value_or(first->activation) == first->activation);
  if (!same) {
    throw InputError(fmt::format(
        "{} is the net {} with {} outputs, and resuming cannot change that: leave out --net and the "
        "activations",
        arguments.all("resume").back(), network.describe(), name_of(network.output_activation())));
  }
}

void take_saved_machine(const Arguments& arguments, const Checkpoint& checkpoint, Setup& setup) {
  const Index chosen_side = setup.machine.side;
  if (!checkpoint.machine.empty()) {
    setup.machine = parse_machine(checkpoint.machine, "the machine in " + arguments.all("resume").back());
    setup.machine_file = checkpoint.machine;
  }
  if (checkpoint.side != 0) setup.machine.side = checkpoint.side;
  if (arguments.has("grid")) setup.machine.side = chosen_side;
  check_side(setup.machine.side);
}

void resume(const Arguments& arguments, const Choices& choices, Setup& setup, TrainingJob& job) {
  SavedModel saved = read_model(arguments.all("resume").back());
  job.model = std::move(saved.model);
  check_same_network(arguments, job.model.network);
  if (!job.model.input_scaling.empty())
    arguments.refuse({"no-scaling"}, "for a resumed model, which keeps its scaling");
  DataOptions options = suiting(job.model, data_options(arguments));
  if (saved.checkpoint && job.model.classes.empty()) options.task = Task::regression;
  if (saved.checkpoint && !arguments.has("seed")) setup.seed = saved.checkpoint->recipe.seed;
  job.data = training_set(arguments, setup, options);
  if (!saved.checkpoint) {
    job.checkpoint.recipe = choices.recipe(job.model.network, job.data, nullptr);
    return;
  }
  job.checkpoint = std::move(*saved.checkpoint);
  if (!arguments.has("format")) setup.emulator.format = job.checkpoint.format;
  if (!arguments.has("machine")) take_saved_machine(arguments, job.checkpoint, setup);
  change_recipe(job.checkpoint, choices.recipe(job.model.network, job.data, &job.checkpoint.recipe));
}

/// Quantities are scaled only for linear outputs, so any other must reach them as they are.
void check_targets(TrainingJob& job) {
  const Activation output = job.model.network.output_activation();
  if (!job.data.classes.empty() || output == Activation::linear) return;
  const auto [lowest, highest] = std::ranges::minmax(job.data.targets.values());
  const float least = output == Activation::tanh || output == Activation::bipolar ? -1 : 0;
  if (lowest >= least && (highest <= 1 || output == Activation::relu)) return;
  const std::string fault = fmt::format(
      "the targets run from {} to {}, beyond what {} outputs can give; use linear outputs and the squared "
      "loss",
      lowest, highest, name_of(output));
  // Cross-entropy then has no minimum, while the squared error merely cannot reach zero.
  if (job.checkpoint.recipe.loss == Loss::cross_entropy) throw InputError(fault);
  job.warnings.push_back(fault);
}

}  // namespace

TrainingJob prepare_job(const Arguments& arguments, Setup& setup) {
  setup.require_values();
  const Choices choices(arguments);
  const std::vector<std::filesystem::path> test_files = paths(arguments.all("test"));
  for (const std::filesystem::path& file : test_files) {
    std::error_code unknown;
    if (!exists(file, unknown)) Place{.file = file.native()}.fail("cannot open it: there is no such file");
  }
  TrainingJob job;
  arguments.has("resume") ? resume(arguments, choices, setup, job)
                          : start_new(arguments, choices, setup, job);
  job.checkpoint.machine = setup.machine_file;
  job.model.classes = job.data.classes;
  if (job.model.columns.empty()) job.model.columns = job.data.columns;
  job.warnings = job.data.warnings;
  check_targets(job);
  setup.kernel = job.checkpoint.recipe.kernel;
  if (arguments.has("test")) {
    // The options' column numbers are those of the training table, which the test set is matched to.
    DataOptions options =
        suiting(job.model, job.data.columns.empty() ? data_options(arguments) : table_options(arguments));
    options.task = job.data.classes.empty() ? Task::regression : Task::classification;
    job.test = read_dataset(test_files, options);
    job.warnings.insert(job.warnings.end(), job.test.warnings.begin(), job.test.warnings.end());
  } else if (arguments.has("synthetic")) {
    const Index inputs = job.data.inputs.rows();
    job.test = synthetic_digits(
        inputs, std::min(synthetic_test_patterns, most_synthetic_test_values / inputs), ~setup.seed);
  }
  choices.plan_run(job.model.network, job.data.patterns(), job.checkpoint, job.run);
  return job;
}

}  // namespace dapsim::cli
