#include <dapsim/kernels/gather.hpp>

#include <algorithm>

namespace dapsim {

void gather_columns(Grid& grid, const Tiles& a, std::span<const Index> picks, const OutputTiles& result) {
  grid.for_each_part(a.rows(), [&](Index i) {
    grid.repeat(picks.size(), [&](Index j) { result.set_col(j, i, a.col(picks[j], i)); });
  });
}

void gather_windows(Grid& grid, const Gather& gather, Range used, View a, MutableView result) {
  const Tiles source(grid, a);
  const Sheet padding = grid.constant(gather.padding);
  const auto tap_of = [&](Index column, Index tap, Index i) {
    const std::optional<Index> from = gather.windows.source(gather.first + column, used.first + tap);
    return from ? source.col(*from, i) : extract(padding, Line::column, 0);
  };

  if (gather.taps == Taps::stacked) {
    grid.for_each_part(a.rows, [&](Index i) {
      grid.repeat(used.count, [&](Index tap) {
        const OutputTiles storey(grid, result.row_range(tap * a.rows, a.rows));
        grid.repeat(result.cols, [&](Index column) { storey.set_col(column, i, tap_of(column, tap, i)); });
      });
    });
    return;
  }

  // One tap of every window in a sheet is collected, and then combined with the taps so far.
  const OutputTiles target(grid, result);
  grid.for_each_sheet(target, [&](Index i, Index j) {
    const Index first = j * grid.side();
    const auto collect = [&](Index tap) {
      Sheet sheet = grid.zeros();
      grid.repeat(std::min(grid.side(), result.cols - first),
                  [&](Index n) { sheet = insert(sheet, target.col_line(), n, tap_of(first + n, tap, i)); });
      return sheet;
    };
    Sheet total = collect(0);
    grid.repeat(used.count - 1, [&](Index tap) {
      total = gather.taps == Taps::summed ? total + collect(tap + 1) : max(total, collect(tap + 1));
    });
    target.set_sheet(i, j, total);
  });
}

}  // namespace dapsim
