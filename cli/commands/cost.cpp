// dapsim cost: what a network would cost, from counting alone.
#include <dapsim/study/cost.hpp>

#include <nlohmann/json.hpp>

#include <dapsim/cli/options/files.hpp>
#include <dapsim/cli/options/network_options.hpp>
#include <dapsim/cli/options/setup.hpp>
#include <dapsim/io/model_file.hpp>

namespace dapsim::cli {
namespace {

std::variant<Network, LayerList> priced_subject(const Arguments& arguments) {
  const std::string_view kind = arguments.one_of({"net", "model", "topology"});
  const std::string given = arguments.all(kind).back();
  if (kind == "topology") {
    arguments.refuse({"activation", "output-activation", "loss"},
                     "with --topology, which lists products alone");
    return LayerList{given, read_topology(given)};
  }
  if (kind == "model") {
    arguments.refuse({"activation", "output-activation"}, "with --model, which has its own");
    return read_model(given).model.network;
  }
  return parse_network(given, arguments.choice<Activation>("activation"),
                       arguments.choice<Activation>("output-activation").value_or(Activation::sigmoid));
}

void print_cost(const Arguments& arguments, Output out) {
  arguments.operands(0, 0);
  const Setup setup(arguments);
  const Bill bill = run_cost(setup, {.subject = priced_subject(arguments),
                                     .pass = arguments.choice<PassKind>("pass").value_or(PassKind::forward),
                                     .batch = arguments.whole("batch", 1),
                                     .loss = arguments.choice<Loss>("loss"),
                                     .explain = arguments.has("explain"),
                                     .for_report = arguments.has("report")});
  out.json = as_json(bill);
  out.text = as_text(bill);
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
       switch_option("explain", "show count x cost = cycles for each primitive, and the cost's origin"),
       {"bits", "N", "price words of this length (the format's own)"},
       option::report,
       option::machine,
       option::grid,
       option::format,
       option::kernel,
       option::sum},
      print_cost};
}

}  // namespace dapsim::cli
