#include <gmock/gmock.h>

#include <dapsim/kernels/emulator.hpp>
#include <dapsim/simulator/machine_file.hpp>
#include <dapsim/viewer/page/caption.hpp>
#include <dapsim/viewer/record/recorder.hpp>

namespace dapsim {
namespace {

using testing::ElementsAre;
using Texts = std::vector<std::string>;

Machine with_side(Index side) {
  Machine machine = load_machine("dap510c");
  machine.side = side;
  return machine;
}

Trace product_trace(Kernel kernel, Index side, const Matrix& a, const Matrix& b) {
  Emulator emulator(with_side(side));
  const Recorder recorder(emulator.grid());
  Matrix c(a.rows(), b.cols());
  emulator.grid().label("A", a);
  emulator.grid().label("B", b);
  emulator.grid().label("C", c);
  emulator.multiply(kernel, a, b, c);
  return recorder.trace();
}

/// For each call of a primitive, a '#' for each busy PE and a '.' for each idle one.
Texts busy_in(const Trace& trace, Primitive primitive) {
  Texts pictures;
  for (const Trace::Step& step : trace.steps) {
    if (step.primitive != primitive || !step.result) continue;
    std::string& picture = pictures.emplace_back();
    for (const bool busy : trace.values[*step.result].busy) picture += busy ? '#' : '.';
  }
  return pictures;
}

TEST(Recorder, AnOuterProductReadsAsItsPseudoCode) {
  const Trace trace = product_trace(Kernel::outer, 2, {{1}, {2}}, {{3, 4}});
  Texts captions;
  for (const Trace::Step& step : trace.steps) captions.push_back(caption_of(trace, step));
  EXPECT_THAT(
      captions,
      ElementsAre("Broadcast 0 to every PE, as sum", "Extract the column A(,1) to the edge of the grid",
                  "Broadcast A(,1) into every column, as col_replicas",
                  "Extract the row B(1,) to the edge of the grid",
                  "Broadcast B(1,) into every row, as row_replicas",
                  "In every PE, sum = col_replicas × row_replicas + sum", "Keep sum as a sheet of C"));
  EXPECT_THAT(trace.values[2].numbers, ElementsAre(1, 1, 2, 2));
  EXPECT_THAT(trace.values[4].numbers, ElementsAre(3, 4, 3, 4));
  EXPECT_THAT(trace.values[5].numbers, ElementsAre(3, 4, 6, 8));
}

TEST(Recorder, WatchingChangesNoCycleAndMissesNoneEvenOnTheFastEngine) {
  const Matrix a(5, 6);
  const Matrix b(6, 1);
  for (const Kernel kernel : every<Kernel>) {
    Emulator unwatched(with_side(4));
    Matrix c(5, 1);
    unwatched.multiply(kernel, a, b, c);
    EXPECT_EQ(product_trace(kernel, 4, a, b).cycles(), unwatched.ledger().cycles()) << name_of(kernel);
  }
}

TEST(Recorder, PaddingIsIdle) {
  const Trace trace = product_trace(Kernel::outer, 4, Matrix(3, 1), Matrix(1, 5));
  EXPECT_THAT(busy_in(trace, Primitive::multiply_add), ElementsAre("############....", "#...#...#......."));
}

TEST(Recorder, EachRoundOfRecursiveDoublingIdlesHalfOfThoseLeft) {
  const Trace trace = product_trace(Kernel::inner, 4, Matrix(1, 4), Matrix(4, 4));
  EXPECT_THAT(busy_in(trace, Primitive::add), ElementsAre("########........", "####............"));
}

TEST(Recorder, AShiftWhoseValuesAreMaskedOutIsIdle) {
  const Trace trace = product_trace(Kernel::systolic, 2, Matrix(2, 2), Matrix(2, 2));
  EXPECT_THAT(busy_in(trace, Primitive::shift), ElementsAre("..##", ".#.#", "####", "####"));
}

TEST(Recorder, AKernelWithNoNotesOrLabelsIsStillTraced) {
  Grid grid(with_side(2));
  const Matrix a{{1, 2}, {3, 4}};
  const Sheet earlier = grid.constant(10);
  const Recorder recorder(grid);
  const Sheet sum = Tiles(grid, a).sheet(0, 0) + earlier;
  const Trace trace = recorder.trace();
  EXPECT_EQ(caption_of(trace, trace.steps.back()), "In every PE, result = M1 + sheet");
  EXPECT_THAT(trace.matrices.at(0).initial, ElementsAre(1, 2, 3, 4));
  EXPECT_THAT(trace.values.back().numbers, ElementsAre(11, 12, 13, 14));
}

TEST(Recorder, WhatIsOnlyCountedIsNotRecorded) {
  Grid grid(with_side(2));
  const Recorder recorder(grid);
  grid.count([&] { grid.zeros(); });
  EXPECT_TRUE(recorder.trace().steps.empty());
}

TEST(Recorder, ALongRunStopsAtTheLimitAndTheGridCarriesOnUnwatched) {
  Grid grid(with_side(2));
  const auto long_run = [&] { grid.repeat(max_traced_steps + 1, [&](Index) { grid.zeros(); }); };
  {
    const Recorder recorder(grid);
    EXPECT_THROW(long_run(), TraceTooLarge);
  }
  EXPECT_NO_THROW(long_run());
}

TEST(Recorder, AGridWithNoValuesIsRefused) {
  Grid grid(with_side(2), {.values = false});
  EXPECT_THROW(Recorder{grid}, InputError);
}

}  // namespace
}  // namespace dapsim
