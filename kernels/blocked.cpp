// The outer product with its loops exchanged. For each k, every row and every column is broadcast once
// and then serves a whole line of sheets, so the buses nearly drop out of the cost. The sums are the same.
#include <dapsim/kernels/products.hpp>
#include <dapsim/simulator/grid/sheet_array.hpp>

namespace dapsim {

void blocked_product(Grid& grid, const Tiles& a, const Tiles& b, const OutputTiles& c) {
  const Index across = divide_up(c.cols(), grid.side());
  SheetArray sums(grid, grid.sheets_in(c.rows(), c.cols()), SheetArray::Memory::of_a_matrix);
  SheetArray row_replicas(grid, across);
  grid.note("sum = 0");
  const Sheet zero = grid.zeros();
  grid.for_each_sheet(c, [&](Index i, Index j) { sums.set(i * across + j, zero); });

  grid.note("do k = 1, K");
  grid.repeat(a.cols(), [&](Index k) {
    grid.note("  row_replicas(:) = row_broadcast(B(k,))");
    grid.for_each_part(c.cols(), [&](Index j) { row_replicas.set(j, broadcast(c.row_line(), b.row(k, j))); });
    grid.note("  do i = each row of sheets");
    grid.for_each_part(c.rows(), [&](Index i) {
      grid.note("    col_replicas = col_broadcast(A(i,k))");
      const Sheet col_replicas = broadcast(c.col_line(), a.col(k, i));
      grid.note("    sum(i,:) = sum(i,:) + col_replicas * row_replicas(:)");
      grid.for_each_part(c.cols(), [&](Index j) {
        sums.set(i * across + j, multiply_add(col_replicas, row_replicas[j], sums[i * across + j]));
      });
    });
  });
  grid.note("C = sum");
  grid.for_each_sheet(c, [&](Index i, Index j) { c.set_sheet(i, j, sums[i * across + j]); });
}

}  // namespace dapsim
