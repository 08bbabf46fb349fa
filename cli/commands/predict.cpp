// dapsim predict: runs a model on the array.
#include <fmt/ranges.h>
#include <nlohmann/json.hpp>

#include <dapsim/cli/data_options.hpp>
#include <dapsim/cli/network_options.hpp>
#include <dapsim/cli/predictions.hpp>
#include <dapsim/cli/scores.hpp>
#include <dapsim/cli/setup.hpp>
#include <dapsim/io/dataset_file.hpp>
#include <dapsim/io/matrix_file.hpp>
#include <dapsim/io/model_file.hpp>
#include <dapsim/mlp/optimisers/recipe.hpp>
#include <dapsim/mlp/score.hpp>

namespace dapsim::cli {
namespace {

constexpr Index most_predictions_shown = 10;

/// A model from elsewhere does not say what its outputs mean. Several are taken as classes 0, 1, ...
Dataset read_patterns(const Arguments& arguments, std::span<const std::filesystem::path> files,
                      const SavedModel& saved) {
  DataOptions options = suiting(saved.model, data_options(arguments));
  options.labels_optional = true;
  if (options.classes.empty() && options.task == Task::automatic) {
    const bool classifier =
        options.outputs > 1 || saved.model.network.output_activation() == Activation::sigmoid;
    const bool several_targets = options.label_column.find(',') != std::string::npos;
    options.task =
        classifier && !saved.checkpoint && !several_targets ? Task::classification : Task::regression;
  }
  if (options.classes.empty() && options.task == Task::classification) {
    for (Index i = 0; i < std::max<Index>(options.outputs, 2); ++i)
      options.classes.push_back(std::to_string(i));
  }
  Dataset data = read_dataset(files, options);
  data.classes = options.classes;
  return data;
}

std::string first_predictions(View outputs, const Dataset& data) {
  const std::vector<std::string>& classes = data.classes;
  Table table("rl", {"pattern", "prediction"});
  for (Index pattern = 0, row = 0; pattern < std::min(outputs.cols, most_predictions_shown);
       ++pattern, ++row) {
    while (std::ranges::binary_search(data.skipped_rows, row)) ++row;
    const std::span values(&outputs(0, pattern), std::min(outputs.rows, most_predictions_shown));
    table.add({std::to_string(row + 1), classes.empty() ? fmt::format("{:.5g}", fmt::join(values, " "))
                                                        : classes[class_of(outputs, pattern)]});
  }
  return fmt::format("\n{}\nSave every pattern's outputs with -o FILE.\n", table.text());
}

void run_predict(const Arguments& arguments, Output out) {
  const Setup setup(arguments);
  setup.require_values();
  const auto files = arguments.operands(2, SIZE_MAX);
  const auto output = arguments.text("output");
  if (output) check_matrix_output(*output);
  const Kernel kernel = kernel_for_batch(setup.kernel, batch_of(arguments).value_or(whole_set));
  const SavedModel saved = read_model(files[0]);
  if (output) guard_predictions(*output, saved.model.network);
  const Dataset data = read_patterns(arguments, std::span(files).subspan(1), saved);
  Emulator emulator(setup.machine, setup.emulator);
  const Matrix outputs =
      predict(emulator, saved.model, data.inputs, setup.kernel, batch_of(arguments).value_or(whole_set));
  if (output) write_predictions(*output, outputs, data.classes, data.skipped_rows);

  const Ledger ledger = emulator.ledger();
  out.json = {{"net", saved.model.network.describe()},
              {"kernel", name_of(kernel)},
              {"patterns", data.patterns()},
              {"classes", data.classes}};
  Table table("l");
  const bool labelled = data.targets.rows() > 0;
  if (labelled) add_score(table, out.json, "", outputs, data);
  const double seconds = setup.machine.seconds(ledger.cycles());
  table.add({"machine time",
             fmt::format("{}, {} a pattern with transfers", machine_time(setup.machine, ledger.cycles()),
                         duration(seconds / static_cast<double>(data.patterns())))});
  out.text = fmt::format("{}: {} patterns on {}\n\n{}", saved.model.network.describe(),
                         grouped(data.patterns()), setup.describe(), table.text());
  if (labelled) out.text += confusion_matrix(out.json, outputs, data);
  if (!labelled && !output) out.text += first_predictions(outputs, data);
  for (const std::string& warning : data.warnings)
    out.text += "\n" + paragraph(fmt::format("Warning: {}.", warning));
  out.json["warnings"] = data.warnings;
  add_run(out.json, setup, ledger);
}

}  // namespace

Command predict_command() {
  return {"predict",
          "Run an ONNX model on the grid",
          "M.onnx DATA... [-o OUT.csv|OUT.npy]",
          "digits.onnx more-digits.csv -o answers.csv",
          {{"output,o", "OUT",
            "write each pattern's class and outputs as .csv or .tsv, or its outputs alone as .npy"},
           option::label_column,
           option::ignore_column,
           option::missing,
           option::header,
           option::no_header,
           option::skip_rows,
           {"task", "NAME",
            "classification or regression, for a model from elsewhere (classes 0, 1, ... if it has several "
            "outputs)",
            names<Task>},
           {"batch", "all|N", "patterns in a pass; 1 uses the matrix-vector kernel (all)"},
           option::machine,
           option::grid,
           option::format,
           option::kernel,
           option::engine,
           option::device,
           option::threads},
          run_predict};
}

}  // namespace dapsim::cli
