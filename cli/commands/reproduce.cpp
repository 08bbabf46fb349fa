// dapsim reproduce: each published figure beside the model's, and how far to trust it.
#include <dapsim/study/reproduce.hpp>

#include <nlohmann/json.hpp>

#include <dapsim/cli/options/data_options.hpp>
#include <dapsim/cli/options/files.hpp>
#include <dapsim/cli/options/setup.hpp>
#include <dapsim/cli/terminal/progress.hpp>
#include <dapsim/io/dataset_file.hpp>

namespace dapsim::cli {
namespace {

void print_claims(const Arguments& arguments, Output out) {
  arguments.operands(0, 0);
  const Setup setup(arguments);
  ReproduceRequest request{.training = arguments.has("training") || arguments.has("data"),
                           .sensitivity = arguments.has("sensitivity"),
                           .for_report = arguments.has("report")};
  if (arguments.has("data"))
    request.data = read_dataset(paths(arguments.all("data")), data_options(arguments));
  std::optional<ProgressBar> bar;
  if (request.training) {
    bar.emplace().set_status("tuning each way of training");
    request.progress = [&](double done) { bar.value().show(done); };
  }
  const Reproduction result = run_reproduce(setup, request);
  out.json = as_json(result);
  out.text = as_text(result);
}

}  // namespace

Command reproduce_command() {
  return {"reproduce",
          "Set each of Grother's published figures beside the model's",
          "[--training [--data DATA]] [--sensitivity]",
          "--sensitivity",
          {switch_option("training", "also test the claims that need training, on synthetic digits"),
           {"data", "DATA...", "test them on these patterns instead", {}, Takes::data_set},
           option::label_column,
           option::ignore_column,
           switch_option("sensitivity", "give each result's range as each uncertain cost moves in turn"),
           option::report,
           option::machine,
           option::grid,
           option::format,
           option::engine,
           option::device,
           option::threads,
           option::seed},
          print_claims};
}

}  // namespace dapsim::cli
