#include <set>

#include <dapsim/simulator/base/error.hpp>
#include <dapsim/study/cost/explain.hpp>
#include <dapsim/study/cost/parts.hpp>

namespace dapsim {
namespace {

double cycles_on_one_pe(RunSetup setup, const CostRequest& request, Index batch) {
  // On the smallest grid, the outer product does almost no arithmetic that a serial program would not.
  setup.machine.side = 2;
  setup.kernel = Kernel::outer;
  const Tally tally = price_parts(setup, request, batch).price.ledger.total();
  double cycles = 0;
  for (const Primitive primitive : every<Primitive>) {
    if (cause_of(primitive) == Cause::arithmetic) cycles += tally[primitive].useful_cycles;
  }
  return cycles * static_cast<double>(setup.machine.pes());
}

/// By each kernel, at the request's own batch and at powers of two.
std::vector<BatchPrice> batch_prices(RunSetup setup, const CostRequest& request, Index own_batch) {
  constexpr Index largest = 8192;
  std::set batches{own_batch};
  for (Index batch = 1; batch <= largest; batch *= 2) batches.insert(batch);
  std::vector<BatchPrice> points;
  for (const Kernel kernel : every<Kernel>) {
    if (kernel == Kernel::matrix_vector) continue;  // a batch of one brings it in
    setup.kernel = kernel;
    for (const Index batch : batches) {
      try {
        const Priced priced = price_parts(setup, request, batch);
        const double seconds = setup.machine.seconds(priced.price.ledger.cycles());
        points.push_back({kernel, batch, seconds * 1e6 / static_cast<double>(batch),
                          priced.price.memory.fits(), priced.kernel == Kernel::matrix_vector});
      } catch (const InputError&) {
        break;  // too large to count: the line ends early, and the price that was asked for still stands
      }
    }
  }
  return points;
}

}  // namespace

double Bill::seconds_a_pattern() const {
  return setup.machine.seconds(priced.price.ledger.cycles()) / static_cast<double>(priced.batch);
}

Bill run_cost(const RunSetup& setup, const CostRequest& request) {
  const Index batch =
      request.batch.value_or(std::holds_alternative<Network>(request.subject) ? default_priced_batch : 1);
  if (batch == 0) throw InputError("a batch must have at least one pattern");
  Bill bill{setup, price_parts(setup, request, batch)};
  const Tally tally = bill.priced.price.ledger.total();
  bill.speed_up = cycles_on_one_pe(setup, request, batch) / tally.cycles().unrounded();
  if (request.explain) bill.explanation = explain_costs(setup, tally);
  if (request.for_report) bill.by_batch = batch_prices(setup, request, batch);
  return bill;
}

}  // namespace dapsim
