// Loops that are counted without being run, and blocks that begin within a sheet.
#include <dapsim/simulator/tiles.hpp>

#include "support/grids.hpp"

namespace dapsim::test {
namespace {

Cycles cost_of(bool values, const std::function<void(Grid&)>& program) {
  Grid grid(unfitted(), {.values = values});
  program(grid);
  return grid.ledger().cycles();
}

/// As in a factorisation, each step works on less than the one before.
void shrinking_step(Grid& grid, Index k) {
  grid.repeat(5 - k, [&](Index) { grid.zeros(); });
}

TEST(ALoopWhoseBodyDependsOnItsIndex, IsCountedAsItRuns) {
  for (const bool values : {true, false}) {
    EXPECT_EQ(cost_of(values,
                      [](Grid& grid) { grid.for_each_index(5, [&](Index k) { shrinking_step(grid, k); }); }),
              Cycles(15 * price24::bus));
  }
}

TEST(ARepeatWhoseBodyDependsOnItsIndex, IsCaughtWhenItRuns) {
  const auto program = [](Grid& grid) { grid.repeat(5, [&](Index k) { shrinking_step(grid, k); }); };
  EXPECT_THAT(error_of<std::logic_error>([&] { cost_of(true, program); }),
              testing::AllOf(testing::HasSubstr("120 cycles at first but 96 at index 1"),
                             testing::HasSubstr("for_each_index")));
}

TEST(ABlockThatBeginsWithinASheet, PaysToBeLinedUp) {
  Matrix matrix(96, 96);
  const auto read = [&](Index row, Index col, Index size) {
    return cost_of(true,
                   [&](Grid& grid) { Tiles(grid, matrix.view().block(row, col, size, size)).sheet(0, 0); })
        .count();
  };
  constexpr Index join = price24::mask + price24::select;
  EXPECT_EQ(read(32, 64, 32), 0U);
  EXPECT_EQ(read(0, 5, 8), price24::shift(5));
  EXPECT_EQ(read(0, 30, 8), price24::shift(2) + join);
  EXPECT_EQ(read(1, 35, 32), price24::shift(1) + price24::shift(3) + 3 * join);

  const MutableView block = matrix.view().block(7, 0, 8, 8);
  EXPECT_EQ(
      cost_of(true, [&](Grid& grid) { OutputTiles(grid, block).set_sheet(0, 0, grid.zeros()); }).count(),
      price24::bus + price24::shift(7) + join);
  EXPECT_EQ(cost_of(true, [&](Grid& grid) { Tiles(grid, block).row(1, 0); }).count(), price24::bus);
  EXPECT_EQ(cost_of(true, [&](Grid& grid) { Tiles(grid, block).col(1, 0); }).count(),
            price24::bus + price24::shift(7));
}

TEST(RunsOfAnyWidth, AreCountedAsTheyRunWhereverTheyBegin) {
  const Matrix matrix(1, 3000);
  for (Index width = 1; width <= 40; ++width) {
    const auto program = [&](Grid& grid) {
      grid.for_each_run(matrix.cols(), width, [&](Index first, Index count) {
        Tiles(grid, matrix.view().col_range(first, count)).sheet(0, 0);
      });
    };
    EXPECT_EQ(cost_of(false, program), cost_of(true, program)) << width;
  }
}

}  // namespace
}  // namespace dapsim::test
