#include <dapsim/mlp/layers/dropout.hpp>

#include <fmt/format.h>

namespace dapsim {

Dropout::Dropout(Index units, float share) : SameSizeLayer(units), share_(share) {
  if (!(share >= 0 && share < 1))
    throw InputError(fmt::format("dropout's share must be at least 0 and below 1, not {}", share));
}

std::string Dropout::word() const { return fmt::format("dropout{}", share_); }

// The array has no source of random numbers, so the host draws the factors, and their transfer is charged.
void Dropout::outputs_of(const Pass& pass, View /*weights*/, View in, MutableView out) const {
  if (!pass.noise) return pass.emulator.map(fn::Copy{}, {out}, {in});
  const auto held = pass.emulator.grid().hold(pass.emulator.grid().bits_for(in.rows, in.cols));
  Matrix factors = Matrix::without_values(in.rows, in.cols);
  if (pass.emulator.grid().has_values()) {
    factors = Matrix::unfilled(in.rows, in.cols, Order::by_columns);
    const std::span<float> values = factors.values();
    const auto dropped_below = static_cast<std::uint64_t>(double{share_} * 0x1p64);
    const float kept = 1 / (1 - share_);
    const Index first = pass.noise->first_pattern * outputs();
    for (Index i = 0; i < in.size(); ++i) values[i] = pass.noise->draw(first + i) < dropped_below ? 0 : kept;
  }
  transfer(pass.emulator.grid(), factors.view());
  pass.emulator.map(fn::Multiply{}, {out}, {in, factors});
}

}  // namespace dapsim
