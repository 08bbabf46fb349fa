#include <dapsim/kernels/emulator/bundle.hpp>

#include <algorithm>

#include <dapsim/kernels/emulator/temporary.hpp>

namespace dapsim {

Bundle zeros_like(const Emulator& emulator, const Bundle& bundle) {
  Bundle zeros;
  for (const Matrix& matrix : bundle) zeros.push_back(emulator.matrix(matrix.rows(), matrix.cols()));
  return zeros;
}

Index bits_for(const Grid& grid, const Bundle& bundle) {
  Index bits = 0;
  for (const Matrix& matrix : bundle) bits = checked_sum(bits, grid.bits_for(matrix.rows(), matrix.cols()));
  return bits;
}

void transfer(Grid& grid, const Bundle& bundle) {
  for (const Matrix& matrix : bundle) transfer(grid, matrix.view());
}

void clear(Grid& grid, Bundle& bundle) {
  for (Matrix& matrix : bundle) {
    const OutputTiles tiles(grid, matrix);
    grid.for_each_sheet(tiles, [&](Index i, Index j) { tiles.set_sheet(i, j, grid.zeros()); });
  }
}

void sum_all(Emulator& emulator, View a, MutableView result) {
  const Temporary row_sums(emulator, a.rows, 1);
  emulator.reduce_rows(Reduction::sum, a, row_sums);
  emulator.reduce_columns(Reduction::sum, row_sums, result);
}

float dot(Emulator& emulator, const Bundle& a, const Bundle& b) {
  const Temporary parts(emulator, 1, a.size());
  Index count = 0;
  for (Index i = 0; i < a.size(); ++i) {
    if (a[i].view().empty()) continue;
    const Temporary products(emulator, a[i].rows(), a[i].cols());
    emulator.map(fn::Multiply{}, {products}, {a[i], b[i]});
    sum_all(emulator, products, parts.view().col_range(count++, 1));
  }
  const Temporary total(emulator, 1, 1);
  emulator.reduce_rows(Reduction::sum, parts.view().col_range(0, count), total);
  return emulator.read(total);
}

}  // namespace dapsim
