#include <dapsim/mlp/survey.hpp>

#include <algorithm>

#include <dapsim/kernels/blocks.hpp>
#include <dapsim/kernels/temporary.hpp>

namespace dapsim {

Survey::Survey(Emulator& emulator, View patterns, Index pixels)
    : emulator_(&emulator), patterns_(patterns), pixels_(pixels) {}

void Survey::measure(float if_constant) {
  Emulator& emulator = *emulator_;
  Matrix& mean = scaling_.offset;
  Matrix& factor = scaling_.factor;
  take({{lowest_, Reduction::min}, {highest_, Reduction::max}, {mean, Reduction::sum}});
  emulator.map(fn::Times{1.0F / static_cast<float>(patterns_.cols * pixels_)}, {mean}, {mean});
  emulator.map(fn::InverseReach{if_constant}, {factor}, {mean, lowest_, highest_});

  // The deviations are squared after this first scaling to ±1, so the squares cannot overflow.
  const auto squared = [&](View x, MutableView room) {
    emulator.map(fn::Standardise{}, {room}, {x, mean, factor});
    emulator.map(fn::Multiply{}, {room}, {room, room});
  };
  const auto above_lowest = [&](View x, MutableView room) { emulator.map(fn::Exceeds{}, {room}, {x, lowest_}); };
  const auto below_highest = [&](View x, MutableView room) { emulator.map(fn::Exceeds{}, {room}, {highest_, x}); };
  const Temporary squares(emulator, patterns_.rows, 1);
  const Temporary above(emulator, patterns_.rows, 1);
  const Temporary below(emulator, patterns_.rows, 1);
  take({{squares, Reduction::sum, squared},
        {above, Reduction::sum, above_lowest},
        {below, Reduction::sum, below_highest}});
  emulator.map(fn::OverDeviation{}, {factor}, {factor, squares, above, below});
}

bool Survey::tighten_bounds() {
  constexpr fn::IfNear in_bulk{.reach = 3};
  constexpr fn::TighterBound past_bulk{.widths = 2};
  Emulator& emulator = *emulator_;
  const auto bulk_or = [&](View instead) {
    return [&, instead](View x, MutableView room) {
      emulator.map(in_bulk, {room}, {x, scaling_.offset, scaling_.factor, instead});
    };
  };
  const Temporary bottom(emulator, patterns_.rows, 1);
  const Temporary top(emulator, patterns_.rows, 1);
  take({{bottom, Reduction::min, bulk_or(highest_)}, {top, Reduction::max, bulk_or(lowest_)}});

  Matrix low = scaling_.has_bounds() ? scaling_.low : column();
  Matrix high = scaling_.has_bounds() ? scaling_.high : column();
  if (!scaling_.has_bounds()) {
    std::ranges::fill(low.values(), -Scaling::unbounded);
    std::ranges::fill(high.values(), Scaling::unbounded);
  }
  emulator.map(past_bulk, {low}, {low, bottom, top, lowest_});
  emulator.map(past_bulk, {high}, {high, top, bottom, highest_});

  const Temporary outside(emulator, patterns_.rows, 2);
  const Temporary count(emulator, 1, 1);
  emulator.map(fn::Exceeds{}, {outside.view().col_range(0, 1)}, {low, lowest_});
  emulator.map(fn::Exceeds{}, {outside.view().col_range(1, 1)}, {highest_, high});
  sum_all(emulator, outside, count);
  if (emulator.read(count) == 0) return false;
  scaling_.low = std::move(low);
  scaling_.high = std::move(high);
  return true;
}

void Survey::take(std::initializer_list<Figure> figures) {
  Emulator& emulator = *emulator_;
  const Blocks blocks{patterns_.cols, 256};
  const Temporary parts(emulator, patterns_.rows, figures.size() * blocks.count());
  const auto parts_of = [&](const Figure& figure) {
    return parts.view().col_range(static_cast<Index>(&figure - figures.begin()) * blocks.count(), blocks.count());
  };
  Counted counted;
  for (Index i = 0; i < blocks.count(); ++i) {
    emulator.run(counted, blocks[i].count, [&] {
      View values = blocks[i].of(patterns_);
      const Temporary bounded(emulator, values.rows, scaling_.has_bounds() ? values.cols : 0);
      if (scaling_.has_bounds()) {
        emulator.map(fn::Clamp{}, {bounded}, {values, scaling_.low, scaling_.high});
        values = bounded;
      }
      const Temporary room(emulator, values.rows, values.cols);
      for (const Figure& figure : figures) {
        if (figure.terms) figure.terms(values, room);
        emulator.reduce_rows(figure.reduction, figure.terms ? View(room) : values, parts_of(figure).col_range(i, 1));
      }
    });
  }
  for (const Figure& figure : figures) {
    emulator.reduce_rows(figure.reduction, parts_of(figure), figure.result);
    share_within_channels(figure);
  }
}

void Survey::share_within_channels(const Figure& figure) {
  if (pixels_ == 1) return;
  const Temporary shared(*emulator_, 1, 1);
  emulator_->grid().for_each_run(patterns_.rows, pixels_, [&](Index first, Index count) {
    emulator_->reduce_columns(figure.reduction, figure.result.row_range(first, count), shared);
    emulator_->map(fn::Copy{}, {figure.result.row_range(first, count)}, {shared});
  });
}

}  // namespace dapsim
