#include <dapsim/mlp/scaling.hpp>

#include <algorithm>
#include <cmath>
#include <numeric>
#include <utility>

#include <dapsim/kernels/bundle.hpp>
#include <dapsim/mlp/survey.hpp>

namespace dapsim {
namespace {

// A feature is far if it lies this many times its spread from zero. real24 may have only 13 bits, so a nearer
// one keeps at least 9 of them for its variation.
constexpr float far_off = 16;

/// Offsets that the host takes care of, in its own floats, on the way to and from the grid.
class HostOffsets {
 public:
  void add(Index feature, float offset) { offsets_.emplace_back(feature, offset); }
  bool empty() const { return offsets_.empty(); }

  void subtract(View from, MutableView to) const {
    for (Index pattern = 0; pattern < from.cols; ++pattern) {
      for (Index feature = 0; feature < from.rows; ++feature) to(feature, pattern) = from(feature, pattern);
      for (const auto& [feature, offset] : offsets_) to(feature, pattern) -= offset;
    }
  }

  void restore(MutableView values) const {
    for (const auto& [feature, offset] : offsets_) {
      for (Index pattern = 0; pattern < values.cols; ++pattern) values(feature, pattern) += offset;
    }
  }

 private:
  std::vector<std::pair<Index, float>> offsets_;
};

/// The grid still subtracts something from every feature, if only zero, so no cost depends on the data.
struct SharedOffsets {
  HostOffsets host;
  Matrix grid;

  explicit SharedOffsets(const Scaling& scaling) : grid(scaling.offset) {
    for (Index feature = 0; feature < grid.values().size(); ++feature) {
      if (std::abs(grid(feature, 0) * scaling.factor(feature, 0)) > far_off)
        host.add(feature, std::exchange(grid(feature, 0), 0.0F));
    }
  }
};

/// The first value of each far feature, which brings it close enough to zero for the grid to measure it.
HostOffsets rough_centres(View patterns) {
  HostOffsets centres;
  if (patterns.data == nullptr || patterns.empty()) return centres;
  std::vector<Index> far(patterns.rows);
  std::iota(far.begin(), far.end(), Index{0});
  std::erase_if(far, [&](Index feature) { return patterns(feature, 0) == 0; });
  std::vector<bool> varies(patterns.rows);
  for (Index pattern = 1; pattern < patterns.cols && !far.empty(); ++pattern) {
    const auto distance = [&](Index feature) {
      return std::abs(patterns(feature, pattern) - patterns(feature, 0));
    };
    std::erase_if(
        far, [&](Index feature) { return far_off * distance(feature) > std::abs(patterns(feature, 0)); });
    for (const Index feature : far) varies[feature] = varies[feature] || distance(feature) > 0;
  }
  for (const Index feature : far) {
    if (varies[feature]) centres.add(feature, patterns(feature, 0));
  }
  return centres;
}

Scaling fit_on_grid(Emulator& emulator, View patterns, float if_constant, Index pixels, Wild wild) {
  // A very wild value hides the lesser ones until it has been bounded.
  constexpr Index most_rounds = 4;
  const auto scope = emulator.scope("scaling");
  Survey survey(emulator, patterns, pixels);
  survey.measure(if_constant);
  for (Index round = 0; wild == Wild::bound && round < most_rounds && survey.tighten_bounds(); ++round)
    survey.measure(if_constant);
  return survey.scaling();
}

}  // namespace

void Scaling::apply(Emulator& emulator, View from, MutableView to) const {
  const auto scope = emulator.scope("scaling");
  const SharedOffsets offsets(*this);
  if (!offsets.host.empty()) {
    offsets.host.subtract(from, to);
    from = to;
  }
  if (has_bounds()) {
    Bundle bounds{low, high};
    for (Matrix& bound : bounds) offsets.host.subtract(bound, bound);
    emulator.map(fn::Clamp{}, {to}, {from, bounds[0], bounds[1]});
    from = to;
  }
  emulator.map(fn::Standardise{}, {to}, {from, offsets.grid, factor});
}

void Scaling::undo(Emulator& emulator, MutableView values) const {
  const auto scope = emulator.scope("scaling");
  const SharedOffsets offsets(*this);
  emulator.map(fn::Restore{}, {values}, {values, offsets.grid, factor});
  offsets.host.restore(values);
}

Scaling fit_scaling(Emulator& emulator, View patterns, float if_constant, Index pixels, Wild wild) {
  const HostOffsets centres = pixels == 1 ? rough_centres(patterns) : HostOffsets{};
  if (centres.empty()) return fit_on_grid(emulator, patterns, if_constant, pixels, wild);
  Matrix centred = emulator.matrix(patterns.rows, patterns.cols);
  centres.subtract(patterns, centred);
  Scaling scaling = fit_on_grid(emulator, centred, if_constant, pixels, wild);
  for (Matrix* place : {&scaling.offset, &scaling.low, &scaling.high}) centres.restore(*place);
  return scaling;
}

}  // namespace dapsim
