#include <dapsim/cli/cost/job.hpp>

#include <fmt/format.h>

#include <dapsim/cli/options/network_options.hpp>
#include <dapsim/io/model_file.hpp>
#include <dapsim/io/text/text.hpp>
#include <dapsim/io/topology_file.hpp>
#include <dapsim/study/text.hpp>

namespace dapsim::cli {
namespace {

Network network_of(const Arguments& arguments) {
  if (!arguments.has("model")) return priced_network(arguments, arguments.all("net").back());
  arguments.refuse({"activation", "output-activation"}, "with --model, which has its own");
  return read_model(arguments.all("model").back()).model.network;
}

Job network_job(const Arguments& arguments) {
  const Network network = network_of(arguments);
  return [&arguments, network](const Setup& setup, Index batch) {
    Workload workload = workload_of(arguments, network, batch);
    workload.kernel = setup.kernel;
    Priced priced{network.describe(),
                  fmt::format("{} on a batch of {}",
                              workload.pass == PassKind::forward ? "a forward pass" : "a step of backprop",
                              grouped(workload.batch)),
                  workload.batch,
                  kernel_for_batch(setup.kernel, workload.batch),
                  price(setup.machine, setup.emulator, network, workload),
                  {}};
    if (priced.kernel == Kernel::matrix_vector && network.has_images())
      priced.title += " (with outer products for any convolutions)";
    Ledger rest = priced.price.ledger;
    const auto add = [&](const std::string& scope, const std::string& name, std::string_view detail) {
      const Ledger part = rest.within(scope);
      if (part.scopes.empty()) return;
      priced.parts.push_back({name, std::string(detail), part});
      rest = rest - part;
    };
    for (const Network::Stage& stage : network.stages())
      add(stage.scope, stage.layer->describe(), name_of(stage.activation));
    for (const char* scope : {"combine", "update", "transfer"}) add(scope, scope, "");
    return priced;
  };
}

Job topology_job(const Arguments& arguments) {
  arguments.refuse({"activation", "output-activation", "loss"},
                   "with --topology, which lists products alone");
  if (arguments.choice<PassKind>("pass") == PassKind::train)
    throw InputError("--topology lists forward products alone, so it has no --pass train");
  const std::string file = arguments.all("topology").back();
  return [=, layers = read_topology(file)](const Setup& setup, Index batch) {
    std::vector<Part> parts;
    std::optional<Price> largest;  // the layers run one after another, so it decides what fits
    Ledger total;
    Index products = 0;
    for (const TopologyLayer& layer : layers) {
      const Index n = checked_product(layer.n, batch);
      const Price one = price_product(setup.machine, setup.emulator, setup.kernel, layer.m, layer.k, n);
      const std::string shape = fmt::format("{}x{}x{}", layer.m, layer.k, n);
      Ledger all;
      all.add(one.ledger, layer.count);
      parts.push_back(
          {layer.name, layer.count == 1 ? shape : fmt::format("{} of {}", layer.count, shape), all});
      total.add(all, 1);
      products += layer.count;
      if (!largest || one.ledger.peak_bits_per_pe > largest->ledger.peak_bits_per_pe) largest = one;
    }
    return Priced{file,
                  fmt::format("{} on a batch of {}", counted(products, "product"), grouped(batch)),
                  batch,
                  setup.kernel,
                  {total, largest.value().memory},
                  parts};
  };
}

}  // namespace

Job read_job(const Arguments& arguments) {
  return arguments.one_of({"net", "model", "topology"}) == "topology" ? topology_job(arguments)
                                                                      : network_job(arguments);
}

Index priced_batch(const Arguments& arguments) {
  return arguments.whole("batch", 1).value_or(arguments.has("topology") ? 1 : default_batch);
}

double cycles_on_one_pe(const Job& job, Setup setup, Index batch) {
  // On the smallest grid, the outer product does almost no arithmetic that a serial program would not.
  setup.machine.side = 2;
  setup.kernel = Kernel::outer;
  const Tally tally = job(setup, batch).price.ledger.total();
  double cycles = 0;
  for (const Primitive primitive : every<Primitive>) {
    if (cause_of(primitive) == Cause::arithmetic) cycles += tally[primitive].useful_cycles;
  }
  return cycles * static_cast<double>(setup.machine.pes());
}

}  // namespace dapsim::cli
