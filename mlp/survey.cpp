#include <dapsim/mlp/survey.hpp>

#include <algorithm>
#include <bit>

#include <dapsim/kernels/temporary.hpp>

namespace dapsim {
namespace {

constexpr float bulk_deviations = 3;

}  // namespace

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
  const auto squared = [&](View x, MutableView room, Index) {
    emulator.map(fn::Standardise{}, {room}, {x, mean, factor});
    emulator.map(fn::Multiply{}, {room}, {room, room});
  };
  const auto above_lowest = [&](View x, MutableView room, Index) { emulator.map(fn::Exceeds{}, {room}, {x, lowest_}); };
  const auto below_highest = [&](View x, MutableView room, Index) { emulator.map(fn::Exceeds{}, {room}, {highest_, x}); };
  const Temporary squares(emulator, patterns_.rows, 1);
  const Temporary above(emulator, patterns_.rows, 1);
  const Temporary below(emulator, patterns_.rows, 1);
  take({{squares, Reduction::sum, squared},
        {above, Reduction::sum, above_lowest},
        {below, Reduction::sum, below_highest}});
  emulator.map(fn::OverDeviation{}, {factor}, {factor, squares, above, below});
}

Matrix Survey::ordinary_patterns() {
  Emulator& emulator = *emulator_;
  measure(0);
  const Matrix limit{{bulk_deviations * bulk_deviations}};
  transfer(emulator.grid(), limit.view());
  Matrix ordinary = emulator.matrix(1, patterns_.cols);
  const Blocks blocks{patterns_.cols, block_size()};
  for (Index i = 0; i < blocks.count(); ++i) {
    const View values = blocks[i].of(patterns_);
    const MutableView marks = blocks[i].of(ordinary.view());
    const auto held = emulator.grid().hold(emulator.grid().bits_for(1, values.cols));
    const Temporary squares(emulator, values.rows, values.cols);
    transfer(emulator.grid(), values);
    emulator.map(fn::Standardise{}, {squares}, {values, scaling_.offset, scaling_.factor});
    emulator.map(fn::Multiply{}, {squares}, {squares, squares});
    emulator.reduce_columns(Reduction::max, squares, marks);
    emulator.map(fn::Exceeds{}, {marks}, {limit, marks});
    transfer(emulator.grid(), marks);
  }
  return ordinary;
}

bool Survey::tighten_bounds(View suspects) {
  constexpr fn::IfNear in_bulk{.reach = bulk_deviations};
  constexpr fn::TighterBound past_bulk{.widths = 2};
  Emulator& emulator = *emulator_;
  const auto bulk_or = [&](View instead) {
    return [&, instead](View x, MutableView room, Index) {
      emulator.map(in_bulk, {room}, {x, scaling_.offset, scaling_.factor, instead});
    };
  };
  const Temporary bottom(emulator, patterns_.rows, 1);
  const Temporary top(emulator, patterns_.rows, 1);
  take({{bottom, Reduction::min, bulk_or(highest_)}, {top, Reduction::max, bulk_or(lowest_)}});
  const auto suspect_or_mean = [&](View x, MutableView room, Index first) {
    const View marks = Block{first, x.cols}.of(suspects);
    transfer(emulator.grid(), marks);
    emulator.map(fn::Standardise{}, {room}, {x, scaling_.offset, marks});
    emulator.map(fn::Add{}, {room}, {room, scaling_.offset});
  };
  if (!suspects.empty()) take({{lowest_, Reduction::min, suspect_or_mean}, {highest_, Reduction::max, suspect_or_mean}});

  Matrix low = column();
  Matrix high = column();
  if (!scaling_.has_bounds()) {
    std::ranges::fill(low.values(), -Scaling::unbounded);
    std::ranges::fill(high.values(), Scaling::unbounded);
    for (const Matrix* bound : {&low, &high}) transfer(emulator.grid(), bound->view());
  }
  emulator.map(past_bulk, {low}, {scaling_.has_bounds() ? scaling_.low : low, bottom, top, lowest_});
  emulator.map(past_bulk, {high}, {scaling_.has_bounds() ? scaling_.high : high, top, bottom, highest_});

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

// A block takes a small part of the memory, unless the patterns are vast.
Index Survey::block_size() const {
  const Grid& grid = emulator_->grid();
  const Index room_for = grid.machine().memory_bits_per_pe / (16 * grid.bits_for(patterns_.rows, 1));
  return std::clamp<Index>(std::bit_floor(room_for) * grid.side(), grid.side(), 256);
}

Scaling Survey::finish() {
  for (const Matrix* column : {&scaling_.offset, &scaling_.factor, &scaling_.low, &scaling_.high})
    transfer(emulator_->grid(), column->view());
  return std::move(scaling_);
}

void Survey::take(std::initializer_list<Figure> figures) {
  const Temporary results(*emulator_, patterns_.rows, figures.size() * emulator_->grid().side());
  take(figures, {0, patterns_.cols}, results);
  Index next = 0;
  for (const Figure& figure : figures) {
    emulator_->gather_columns(results, std::array{next++ * emulator_->grid().side()}, figure.result);
    share_within_channels(figure);
  }
}

// The patterns are cut into at most a sheet's width of parts, and so on down to blocks. So the memory that
// this takes hardly grows with their number.
void Survey::take(std::span<const Figure> figures, Block block, MutableView results) {
  View patterns = block.of(patterns_);
  Emulator& emulator = *emulator_;
  Grid& grid = emulator.grid();
  const auto result_of = [&](Index i) { return results.col_range(i * grid.side(), 1); };
  Index part = block_size();
  if (patterns.cols > part) {
    while (patterns.cols > part * grid.side()) part *= grid.side();
    const Blocks parts{patterns.cols, part};
    const Temporary each(emulator, patterns.rows, figures.size() * grid.side());
    for (Index i = 0; i < parts.count(); ++i)
      take(figures, {block.first + parts[i].first, parts[i].count}, each.view().col_range(i, (figures.size() - 1) * grid.side() + 1));
    for (Index i = 0; i < figures.size(); ++i)
      emulator.reduce_rows(figures[i].reduction, each.view().col_range(i * grid.side(), parts.count()), result_of(i));
    return;
  }

  const Temporary landing(emulator, patterns.rows, patterns.cols);
  transfer(grid, patterns);
  if (scaling_.has_bounds()) {
    emulator.map(fn::Clamp{}, {landing}, {patterns, scaling_.low, scaling_.high});
    patterns = landing;
  }
  const Temporary room(emulator, patterns.rows, patterns.cols);
  for (Index i = 0; i < figures.size(); ++i) {
    if (figures[i].terms) figures[i].terms(patterns, room, block.first);
    emulator.reduce_rows(figures[i].reduction, figures[i].terms ? View(room) : patterns, result_of(i));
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
