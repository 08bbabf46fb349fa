#include <algorithm>

#include <nlohmann/json.hpp>

#include <dapsim/mlp/training.hpp>
#include <dapsim/study/run.hpp>

namespace dapsim {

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

}  // namespace dapsim
