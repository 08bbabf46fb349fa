#include <dapsim/study/cost/parts.hpp>

#include <fmt/format.h>

#include <dapsim/io/text/text.hpp>
#include <dapsim/simulator/base/error.hpp>

namespace dapsim {
namespace {

Priced price_network(const RunSetup& setup, const Network& network, const Workload& workload) {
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
}

Priced price_list(const RunSetup& setup, const LayerList& list, Index batch) {
  if (list.layers.empty()) throw InputError(fmt::format("{}: the list has no layers", list.name));
  std::vector<PricedPart> parts;
  std::optional<Price> largest;  // the layers run one after another, so it decides what fits
  Ledger total;
  Index products = 0;
  for (const TopologyLayer& layer : list.layers) {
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
  return Priced{list.name,
                fmt::format("{} on a batch of {}", counted(products, "product"), grouped(batch)),
                batch,
                setup.kernel,
                {total, largest.value().memory},
                parts};
}

}  // namespace

Priced price_parts(const RunSetup& setup, const CostRequest& request, Index batch) {
  if (const auto* network = std::get_if<Network>(&request.subject))
    return price_network(
        setup, *network,
        {request.pass, batch, setup.kernel, request.loss.value_or(priced_loss_of(*network))});
  if (request.pass == PassKind::train)
    throw InputError("--topology lists forward products alone, so it has no --pass train");
  return price_list(setup, std::get<LayerList>(request.subject), batch);
}

}  // namespace dapsim
