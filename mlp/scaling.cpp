#include <dapsim/mlp/scaling.hpp>

#include <cmath>
#include <utility>

#include <dapsim/mlp/memory_plan.hpp>
#include <dapsim/mlp/survey.hpp>

namespace dapsim {
namespace {

// A feature is far if it lies this many times its spread from zero. real24 may have only 13 bits, so a nearer
// one keeps at least 9 of them for its variation.
constexpr float far_off = 16;

/// Runs `work` in 32-bit words on the same machine, and charges `emulator` for it.
void in_long_words(Emulator& emulator, const std::function<void(Emulator&)>& work) {
  EmulatorOptions options = emulator.options();
  options.format = Format::float32;
  options.word_bits = 0;
  if (options.engine == Engine::bit || options.engine == Engine::gpu) options.engine = Engine::fast;
  Emulator wide(emulator.machine(), options);
  {
    const auto scope = wide.scope("scaling");
    work(wide);
  }
  const auto ledger = std::make_shared<const Ledger>(wide.ledger());
  const auto held = emulator.grid().hold(ledger->peak_bits_per_pe);
  emulator.grid().meter().charge(ledger, ledger->cycles());
}

}  // namespace

Index Scaler::bits_for(const Grid& grid, const Scaling& scaling) {
  return grid.bits_for(scaling.offset.rows(), 1) * (scaling.has_bounds() ? 4 : 2);
}

Scaler::Scaler(Emulator& emulator, const Scaling& scaling)
    : emulator_(&emulator), near_(scaling), held_(emulator.grid().hold(bits_for(emulator.grid(), scaling))) {
  // These are the program's constants. Adding -0 leaves every bit of a value as it was.
  for (Index feature = 0; feature < near_.offset.values().size(); ++feature) {
    if (!(std::abs(near_.offset(feature, 0) * near_.factor(feature, 0)) > far_off)) continue;
    if (far_.empty()) {
      far_.assign(2, Matrix(near_.offset.rows(), 1));
      for (Matrix& column : far_) std::ranges::fill(column.values(), -0.0F);
    }
    const float offset = std::exchange(near_.offset(feature, 0), 0.0F);
    far_[0](feature, 0) = offset;
    far_[1](feature, 0) = -offset;
    if (!near_.has_bounds()) continue;
    near_.low(feature, 0) -= offset;
    near_.high(feature, 0) -= offset;
  }
  for (const Matrix* column : {&near_.offset, &near_.factor, &near_.low, &near_.high})
    transfer(emulator.grid(), column->view());
}

void Scaler::load(View from, MutableView to) {
  if (far_.empty()) {
    transfer(emulator_->grid(), from);
  } else {
    in_long_words(*emulator_, [&](Emulator& wide) {
      const auto held = wide.grid().hold(wide.grid().bits_for(from.rows, from.cols + 1));
      for (const View& matrix : {from, View(far_[1])}) transfer(wide.grid(), matrix);
      wide.map(fn::Add{}, {to}, {from, far_[1]});
    });
    from = to;
  }
  if (near_.empty()) return;
  const auto scope = emulator_->scope("scaling");
  if (near_.has_bounds()) {
    emulator_->map(fn::Clamp{}, {to}, {from, near_.low, near_.high});
    from = to;
  }
  emulator_->map(fn::Standardise{}, {to}, {from, near_.offset, near_.factor});
}

void Scaler::unload(MutableView values) {
  if (!near_.empty()) {
    const auto scope = emulator_->scope("scaling");
    emulator_->map(fn::Restore{}, {values}, {values, near_.offset, near_.factor});
  }
  if (far_.empty()) return transfer(emulator_->grid(), values);
  in_long_words(*emulator_, [&](Emulator& wide) {
    const auto held = wide.grid().hold(wide.grid().bits_for(values.rows, values.cols + 1));
    transfer(wide.grid(), far_[0].view());
    wide.map(fn::Add{}, {values}, {values, far_[0]});
    transfer(wide.grid(), values);
  });
}

Scaling fit_scaling(Emulator& emulator, View patterns, float if_constant, Index pixels, Wild wild, View targets) {
  // A very wild value hides the lesser ones until it has been bounded.
  constexpr Index most_rounds = 4;
  Scaling scaling;
  in_long_words(emulator, [&](Emulator& wide) {
    Survey survey(wide, patterns, pixels);
    const Matrix suspects = targets.empty() ? Matrix() : Survey(wide, targets, 1).ordinary_patterns();
    survey.measure(if_constant);
    for (Index round = 0; wild == Wild::bound && round < most_rounds && survey.tighten_bounds(suspects); ++round)
      survey.measure(if_constant);
    scaling = survey.finish();
    MemoryPlan::require_memory(wide.machine(), wide.ledger().peak_bits_per_pe);
  });
  return scaling;
}

}  // namespace dapsim
