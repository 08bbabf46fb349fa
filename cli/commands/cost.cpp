// dapsim cost: what a network would cost, from counting alone.
#include <fmt/format.h>
#include <nlohmann/json.hpp>

#include <dapsim/cli/cost/explain.hpp>
#include <dapsim/cli/cost/job.hpp>
#include <dapsim/cli/ledger_output.hpp>
#include <dapsim/cli/options/network_options.hpp>
#include <dapsim/cli/report/report.hpp>
#include <dapsim/cli/report/series.hpp>

namespace dapsim::cli {
namespace {

double padding_share(const Tally& tally) {
  const Count all = tally.sum();
  return all.cycles == Cycles() ? 0 : 1 - all.useful_cycles / all.cycles.unrounded();
}

std::string part_table(const Machine& machine, const Priced& priced, Json& json) {
  std::vector<std::string> header{"layer", "", "cycles"};
  header.insert(header.end(), names<Cause>.begin(), names<Cause>.end());
  header.emplace_back("padding");
  Table table("llr", header);
  const auto add_row = [&](const std::string& name, const std::string& detail, const Tally& tally,
                           Cycles whole) {
    std::vector row{name, detail, grouped(whole)};
    for (const Cause cause : every<Cause>)
      row.push_back(tally.cycles(cause) == Cycles() ? "-" : percent(tally.cycles(cause) / tally.cycles()));
    row.push_back(percent(padding_share(tally)));
    table.add(row);
  };
  Rounding rounding;
  for (const Part& part : priced.parts) {
    const Tally tally = part.ledger.total();
    const Tally whole = tally.rounded(rounding);
    const ProductWork work = product_work(part.ledger, machine);
    add_row(part.name, part.detail, tally, whole.cycles());
    json.push_back({{"layer", part.name},
                    {"detail", part.detail},
                    {"cycles", whole.cycles().count()},
                    {"multiply_adds", work.multiply_adds},
                    {"utilisation", work.utilisation},
                    {"padding_share", padding_share(tally)},
                    {"by_cause", by_cause(whole)}});
  }
  add_row("total", "", priced.price.ledger.total(), priced.price.ledger.cycles());
  return table.text();
}

void run_cost(const Arguments& arguments, Output out) {
  arguments.operands(0, 0);
  const Setup setup(arguments);
  const Job job = read_job(arguments);
  const Priced priced = job(setup, priced_batch(arguments));
  const Ledger& ledger = priced.price.ledger;
  const Tally tally = ledger.total();

  const double seconds = setup.machine.seconds(tally.cycles());
  const double each = seconds / static_cast<double>(priced.batch);
  const double speed_up = cycles_on_one_pe(job, setup, priced.batch) / tally.cycles().unrounded();
  const double efficiency = speed_up / static_cast<double>(setup.machine.pes());
  out.json = {{"subject", priced.subject},
              {"title", priced.title},
              {"batch", priced.batch},
              {"kernel", name_of(priced.kernel)},
              {"bits", setup.word_bits()},
              {"us_per_pattern", each * 1e6},
              {"padding_share", padding_share(tally)},
              {"speed_up", speed_up},
              {"efficiency", efficiency}};
  Table table("l");
  table.add({"time a pattern", duration(each)});
  table.add({"the batch", machine_time(setup.machine, tally.cycles())});
  add_work(table, out.json, setup.machine, ledger);
  table.add({"speed-up",
             fmt::format("{} times one PE, an efficiency of {}", figure(speed_up), percent(efficiency))});
  add_memory(table, out.json, setup.machine, ledger, priced.price.memory);
  const std::string parts = part_table(setup.machine, priced, out.json["by_layer"]);
  if (arguments.has("report")) out.json["by_batch"] = batch_prices(job, setup, priced.batch);
  add_run(out.json, setup, ledger);
  out.text = fmt::format(
      "{}\n{}\n{}\n{}",
      paragraph(fmt::format("{}: {}, by the {} kernel on {}", priced.subject, priced.title,
                            name_of(priced.kernel), setup.describe())),
      table.text(), parts,
      arguments.has("explain") ? explain(setup, tally, out.json["by_primitive"]) : primitive_table(tally));
}

}  // namespace

Command cost_command() {
  return {
      "cost",
      "Price a network on the grid, without running it",
      "--net SIZES | --model M.onnx | --topology T.csv [--pass forward|train] [--batch N]",
      "--net 128:64:10 --pass train --explain",
      {option::net,
       {"model", "FILE", "the layers of an ONNX model, without its scaling", {}, Takes::input},
       {"topology", "FILE", "a list of products or convolutions, in SCALE-Sim's CSV forms", {}, Takes::input},
       option::pass,
       {"batch", "N",
        "patterns in the pass; a net takes 1 by the matrix-vector kernel (1024; 1 for --topology)"},
       option::activation,
       option::priced_output_activation,
       option::priced_loss,
       {"explain", "", "show count x cost = cycles for each primitive, and the cost's origin"},
       {"bits", "N", "price words of this length (the format's own)"},
       option::report,
       option::machine,
       option::grid,
       option::format,
       option::kernel,
       option::sum},
      run_cost};
}

}  // namespace dapsim::cli
