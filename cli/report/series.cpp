#include <dapsim/cli/report/series.hpp>

#include <algorithm>
#include <set>

#include <nlohmann/json.hpp>

#include <dapsim/cli/reproduce/claim.hpp>
#include <dapsim/simulator/base/error.hpp>

namespace dapsim::cli {

Json ratio_grid(const Setup& setup) {
  constexpr Index smallest = 4;
  constexpr Index largest = 2048;
  Json cells;
  for (Index outputs = smallest; outputs <= largest; outputs *= 2) {
    for (Index inputs = smallest; inputs <= largest; inputs *= 2) {
      const double ratio =
          inner_over_outer(setup.machine, setup.emulator.format, shape_only(outputs, inputs));
      cells.push_back(
          {{"inputs", inputs}, {"outputs", outputs}, {"batch", timed_patterns}, {"ratio", ratio}});
    }
  }
  return cells;
}

Json batch_prices(const Job& job, Setup setup, Index own_batch) {
  constexpr Index largest = 8192;
  std::set batches{own_batch};
  for (Index batch = 1; batch <= largest; batch *= 2) batches.insert(batch);
  Json points;
  for (const Kernel kernel : every<Kernel>) {
    if (kernel == Kernel::matrix_vector) continue;  // a batch of one brings it in
    setup.kernel = kernel;
    for (const Index batch : batches) {
      try {
        const Priced priced = job(setup, batch);
        const double seconds = setup.machine.seconds(priced.price.ledger.cycles());
        points.push_back({{"kernel", name_of(kernel)},
                          {"batch", batch},
                          {"us_per_pattern", seconds * 1e6 / static_cast<double>(batch)},
                          {"fits", priced.price.memory.fits()},
                          {"matrix_vector", priced.kernel == Kernel::matrix_vector}});
      } catch (const InputError&) {
        break;  // too large to count: the line ends early, and the price that was asked for still stands
      }
    }
  }
  return points;
}

Json learning_curves(const Machine& machine, const TrainingResult& result) {
  constexpr Index points_in_all = 10'000;
  const Index most = std::clamp<Index>(points_in_all / result.starts.size(), 10, 1000);
  Json points = Json::array();
  for (const StartResult& start : result.starts) {
    const Index stride = divide_up(start.curve.size(), most);
    for (Index i = 0; i < start.curve.size(); ++i) {
      const EpochRecord& e = start.curve[i];
      if (i % stride != 0 && i + 1 != start.curve.size() && e.epoch != result.checkpoint.best_epoch) continue;
      points.push_back({{"start", e.start + 1},
                        {"epoch", e.epoch},
                        {"machine_seconds", machine.seconds(e.cycles)},
                        {"loss", e.loss}});
      if (e.accuracy) points.back()["accuracy"] = *e.accuracy;
      if (e.validation_loss) points.back()["validation_loss"] = *e.validation_loss;
      if (e.validation_accuracy) points.back()["validation_accuracy"] = *e.validation_accuracy;
    }
  }
  return points;
}

}  // namespace dapsim::cli
