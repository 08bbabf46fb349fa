// Counting: scopes, sums and differences, loops, memory, and counters that never wrap.
#include <limits>

#include <dapsim/simulator/tiles.hpp>

#include "support/grids.hpp"

namespace dapsim::test {
namespace {

using testing::HasSubstr;

constexpr Index most = std::numeric_limits<Index>::max();

/// A broadcast in "a", and a broadcast and a shift in "a/b".
void run_sample(Grid& grid) {
  const auto outer = grid.scope("a");
  grid.zeros();
  const auto inner = grid.scope("b");
  shift(grid.zeros(), Direction::east, 2);
}

TEST(FractionsOfACycle, AddExactlyAndKeepTheWholeRange) {
  const Cycles tenth = Cycles::nearest(0.1);
  EXPECT_EQ(tenth + Cycles::nearest(0.2), Cycles::nearest(0.3));
  EXPECT_EQ(tenth * 10'000'000'000'000'000'000U, Cycles(1'000'000'000'000'000'000));
  EXPECT_EQ((tenth * 4).count(), 0U);
  EXPECT_EQ((tenth * 5).count(), 1U);
  EXPECT_EQ((Cycles(most) - tenth).count(), most);
  EXPECT_THAT(error_of([&] { return Cycles(most) + tenth; }), HasSubstr("too large to count"));
  EXPECT_THAT(error_of([&] { return Cycles(most) * most; }), HasSubstr("too large to count"));
}

TEST(RoundedParts, AddUpToTheRoundedTotalAndWholeOnesDoNotMove) {
  Rounding rounding;
  std::vector<std::uint64_t> parts;
  for (const double part : {0.4, 0.4, 7.0, 0.0, 0.4, 0.4})
    parts.push_back(rounding(Cycles::nearest(part)).count());
  EXPECT_THAT(parts, testing::ElementsAre(0, 1, 7, 0, 0, 1));
}

TEST(ALedger, SplitsCyclesByScopeAndByCause) {
  Grid grid(unfitted(4));
  run_sample(grid);
  {
    const auto scope = grid.scope("ab");
    copy(grid.zeros());
  }
  const Ledger ledger = grid.ledger();
  EXPECT_EQ(ledger.scopes.at("a").cycles(), Cycles(24));
  EXPECT_EQ(ledger.within("a").cycles(), Cycles(24 + 24 + 96));
  EXPECT_EQ(ledger.within("b").cycles(), Cycles(24 + 96));
  EXPECT_EQ(ledger.total().cycles(Cause::arithmetic), Cycles(48));
  EXPECT_EQ(ledger.total().cycles(Cause::broadcast), Cycles(72));
  EXPECT_EQ(ledger.total().cycles(Cause::shift), Cycles(96));
  EXPECT_EQ(ledger.cycles(), Cycles(216));
  EXPECT_EQ(grid.meter().elapsed(), Cycles(216));
}

TEST(Ledgers, AddAndSubtract) {
  Grid grid(unfitted(4));
  run_sample(grid);
  const Ledger once = grid.ledger();
  run_sample(grid);
  const Ledger twice = grid.ledger();
  EXPECT_EQ(once + once, twice);
  EXPECT_EQ(twice - once, once);
  EXPECT_TRUE((twice - grid.ledger()).scopes.empty());
  EXPECT_THROW(once - twice, std::logic_error);
}

TEST(Counting, ChargesNothingAndSurvivesAnException) {
  Grid grid(unfitted(4));
  EXPECT_EQ(grid.count([&] { run_sample(grid); }).cycles(), Cycles(144));
  EXPECT_THROW(grid.count([&] { shift(grid.zeros(), Direction::east, 9); }), std::out_of_range);
  EXPECT_EQ(grid.ledger(), Ledger{});
  EXPECT_EQ(read_corner(grid.constant(5)), 5);
}

TEST(WorkThatIsAlreadyPaidFor, IsComputedAndNotCharged) {
  Grid grid(unfitted(4));
  {
    const auto paid = grid.already_paid();
    EXPECT_EQ(grid.mode(), Mode::computing);
    EXPECT_EQ(read_corner(grid.constant(5)), 5);
    EXPECT_EQ(grid.count([&] { run_sample(grid); }).cycles(), Cycles(144));
    const auto counted = grid.without_values();
    EXPECT_EQ(grid.mode(), Mode::skipping);
    EXPECT_EQ(read_corner(grid.constant(5)), 0);
  }
  EXPECT_EQ(grid.mode(), Mode::running);
  EXPECT_EQ(grid.ledger(), Ledger{});
}

TEST(WorkThatIsAlreadyPaidFor, GainsNoValuesOnAGridThatOnlyCounts) {
  Grid grid(unfitted(4), {.values = false});
  EXPECT_EQ(grid.mode(), Mode::counting);
  const auto paid = grid.already_paid();
  EXPECT_FALSE(grid.has_values());
}

TEST(Counting, RunsOneBodyForEachClassOfSheet) {
  const auto visit = [](bool values, Index expected_bodies) {
    Grid grid(unfitted(4), {.values = values});
    Index bodies = 0;
    grid.for_each_sheet(Tiles(grid, shape_only(13, 10)), [&](Index, Index) {
      ++bodies;
      grid.zeros();
    });
    EXPECT_EQ(bodies, expected_bodies);
    return grid.ledger();
  };
  const Ledger counted = visit(false, 4);
  EXPECT_EQ(counted, visit(true, 12));
  EXPECT_EQ(counted.total().sum().calls, 12U);
  EXPECT_EQ(counted.total().sum().useful_calls, 130.0 / 16);
}

TEST(Memory, PeaksAtWhatIsHeldAtOnce) {
  for (const bool values : {true, false}) {
    Grid grid(unfitted(4), {.values = values});
    {
      const auto held = grid.hold(grid.bits_for(5, 9));  // 2x3 sheets
      const Sheet x = grid.zeros();
      const std::array shares{x, x};
      const Mask mask = shares[0] < shares[1];
    }
    const Sheet later = grid.zeros();
    EXPECT_EQ(grid.ledger().peak_bits_per_pe, 6 * 24 + 24 + 1U);
  }
}

TEST(Counters, NeverWrap) {
  EXPECT_EQ(Cycles(most - 1) + Cycles(1), Cycles(most));
  EXPECT_THROW(Cycles(most) + Cycles(1), InputError);
  EXPECT_THROW(Cycles(most / 2 + 1) * 2, InputError);
  EXPECT_THROW(Cycles(1) - Cycles(2), std::logic_error);

  Grid grid(unfitted(), {.values = false});
  const auto repeat_zeros = [&](Index times) { grid.repeat(times, [&](Index) { grid.zeros(); }); };
  constexpr Index half_the_bits = Index{1} << 32U;
  EXPECT_THAT(error_of([&] { grid.repeat(half_the_bits, [&](Index) { repeat_zeros(half_the_bits); }); }),
              HasSubstr("too large"));
  EXPECT_THAT(error_of([&] { repeat_zeros(most / 23); }), HasSubstr("too large"));
  repeat_zeros(most / 24);
  EXPECT_EQ(grid.ledger().cycles(), Cycles(most / 24 * 24));
  EXPECT_THROW(grid.ledger() + grid.ledger(), InputError);
  EXPECT_THROW(repeat_zeros(1), InputError);
}

TEST(Sizes, NeverWrap) {
  Grid grid(unfitted(), {.values = false});
  EXPECT_EQ(grid.sheets_in(most, 1), Index{1} << 59U);
  EXPECT_THROW(grid.bits_for(most, most), InputError);
  EXPECT_FALSE(shape_only(Index{1} << 32U, Index{1} << 32U).empty());
  const auto held = grid.hold(most);
  EXPECT_THROW(grid.zeros(), InputError);
}

}  // namespace
}  // namespace dapsim::test
