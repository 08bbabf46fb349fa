// Counts the PEs in a column of the grid, by recursive doubling.
#include <iostream>

#include <dapsim/simulator/doubling.hpp>
#include <dapsim/simulator/grid.hpp>
#include <dapsim/simulator/machine_file.hpp>

using namespace dapsim;

int main() {
  Grid grid(load_machine("dap510c"));
  const float count = read_corner(sum_over(Line::row, grid.constant(1)));
  std::cout << count << " PEs, counted in " << grid.ledger().cycles().count() << " cycles\n";
  return count == 32 ? 0 : 1;
}
