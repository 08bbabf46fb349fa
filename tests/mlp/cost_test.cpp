// What networks cost, in cycles and in memory.
#include <fmt/format.h>

#include <dapsim/mlp/cost.hpp>
#include <dapsim/mlp/train/steps.hpp>

#include "support/grids.hpp"

namespace dapsim::test {
namespace {

using testing::HasSubstr;

Price cost_of(std::string_view net, const Workload& workload, const Machine& machine = unfitted()) {
  return price(machine, {}, parse_network(net), workload);
}

Machine with_memory(Index bits) {
  Machine machine = unfitted();
  machine.memory_bits_per_pe = bits;
  return machine;
}

/// The outer product on a grid of 32: for each sheet a zero, and k times four bus operations and a
/// multiply-add.
Cycles plain_product(Index m, Index k, Index n) {
  return Cycles((m + 31) / 32 * ((n + 31) / 32) *
                (price24::bus + k * (4 * price24::bus + price24::multiply_add)));
}

TEST(OnePattern, DoesOnlyItsOwnMultiplyAddsAndLeavesTheRestIdle) {
  // The matrix-vector kernel issues one multiply-add to all 1,024 PEs for each sheet of weights.
  for (const auto& [net, useful, sheets] :
       {std::tuple{"32:32", 1024, 1}, {"32:10", 320, 1}, {"33:32", 1056, 2}, {"33:33", 1089, 4}}) {
    const ProductWork work = product_work(cost_of(net, {.batch = 1}).ledger, unfitted());
    EXPECT_EQ(work.multiply_adds, useful) << net;
    EXPECT_EQ(work.utilisation, useful / (1024.0 * sheets)) << net;
  }
}

TEST(ARemainderOfOnePattern, StillUsesTheOuterProduct) {
  const Ledger ledger = cost_of("32:10", {.batch = 257}).ledger;
  EXPECT_EQ(ledger.within("product").cycles(), plain_product(10, 32, 257));
  EXPECT_EQ(product_work(ledger, unfitted()).multiply_adds, 320 * 257);
}

void expect_parts_to_add_up(const Ledger& ledger) {
  Cycles by_cause;
  for (const Cause cause : every<Cause>) by_cause += ledger.total().cycles(cause);
  EXPECT_EQ(by_cause, ledger.cycles());
  EXPECT_EQ(ledger.within("layer 1").cycles() + ledger.within("layer 2").cycles() +
                ledger.within("update").cycles(),
            ledger.cycles());
  for (const Count& count : ledger.total().items) {
    EXPECT_GE(count.useful_cycles, 0);
    EXPECT_LE(count.useful_cycles, static_cast<double>(count.cycles.count()));
  }
}

TEST(EveryMixOfAwkwardSizes, AddsUpAndNeverRisesWithACheaperPrimitive) {
  constexpr std::array<Index, 4> sizes{1, 31, 32, 33};
  for (Index mix = 0; mix < 256; ++mix) {
    const std::string net = fmt::format("{}:{}:{}", sizes[mix % 4], sizes[mix / 4 % 4], sizes[mix / 16 % 4]);
    const Index batch = sizes[mix / 64];
    SCOPED_TRACE(fmt::format("{}, batch {}", net, batch));
    for (const Workload workload : {Workload{PassKind::train, batch, Kernel::outer},
                                    Workload{PassKind::forward, batch, Kernel::inner}}) {
      const Ledger ledger = cost_of(net, workload).ledger;
      expect_parts_to_add_up(ledger);
      for (const Primitive primitive : every<Primitive>) {
        Machine cheaper = unfitted();
        for (Cost& cost : cheaper.costs[primitive].items) cost.multiply_by(0);
        ASSERT_EQ(cost_of(net, workload, cheaper).ledger.cycles(),
                  ledger.cycles() - ledger.total()[primitive].cycles);
      }
    }
  }
}

TEST(ATrainingEpoch, TransposesNothing) {
  Dice dice(1);
  const Network network = parse_network("70:40:10");
  const Matrix inputs = dice.matrix(70, 100);
  const Matrix targets = dice.matrix(10, 100, 0, 1);
  Emulator emulator(unfitted());
  Stepper(emulator, network, {.optimiser = Optimiser::backprop, .learning_rate = 0.1F}, {inputs, targets},
          {network.random_weights(1)})
      .epoch();
  const Ledger ledger = emulator.ledger();
  const auto products = [&](std::string_view phase) {
    return ledger.within(phase).within("product").cycles();
  };
  EXPECT_EQ(products("forward"), plain_product(40, 70, 100) + plain_product(10, 40, 100));
  EXPECT_EQ(products("backward"), plain_product(40, 10, 100));
  EXPECT_EQ(products("gradient"), plain_product(40, 100, 70) + plain_product(10, 100, 40));
  // A transposition would shift or insert. All that does is the sum for the biases: 5 rounds for each
  // of their 3 sheets.
  for (const Tally& tally : {ledger.total(), ledger.within("gradient").within("bias").total()}) {
    EXPECT_EQ(tally[Primitive::shift].calls, 15U);
    EXPECT_EQ(tally[Primitive::insert].calls, 3U);
    EXPECT_EQ(tally[Primitive::move].calls, 0U);
  }
}

TEST(APrice, IsWhatARealStepIsCharged) {
  Dice dice(2);
  const Network network = parse_network("33:9:5");
  for (const Index batch : {1U, 40U, 257U, 1300U}) {
    const Matrix inputs = dice.matrix(33, batch);
    const Matrix targets = dice.matrix(5, batch, 0, 1);
    for (const Engine engine : {Engine::step, Engine::fast}) {
      Emulator emulator(unfitted(), {.engine = engine});
      const Recipe recipe{.optimiser = Optimiser::backprop, .batch = batch, .learning_rate = 0.1F};
      Stepper(emulator, network, recipe, {inputs, targets}, {network.random_weights(1)}).step();
      EXPECT_EQ(emulator.ledger(), price(unfitted(), {}, network, {PassKind::train, batch}).ledger) << batch;
    }
  }
}

TEST(AVastNetwork, IsPricedThoughItDoesNotFit) {
  const Price cost = cost_of("1000000:1000000", {.batch = 4096});
  EXPECT_FALSE(cost.memory.fits());
  EXPECT_EQ(product_work(cost.ledger, unfitted()).multiply_adds, 4.096e15);
  EXPECT_THAT(error_of([] { cost_of("16000000:16000000", {.batch = 1'000'000'000}); }),
              HasSubstr("too large to count"));
  EXPECT_THAT(error_of([] { cost_of("32:32", {.batch = ~Index{0}}); }), HasSubstr("too large to count"));
}

TEST(AMemoryPlan, KeepsWhatFitsAndStreamsTheRest) {
  // 32 patterns of 64 and 10 rows take three sheets, or 72 bits. There are 10 such groups, and 2 in a block.
  const auto plan = [](Index bits) {
    return MemoryPlan(Grid(with_memory(bits)), 100, 50, {64, 10}, 320, 64);
  };
  EXPECT_EQ(plan(150 + 10 * 72).streamed_patterns(), 0U);
  EXPECT_EQ(plan(150 + 10 * 72).held_bits(), 100 + 10 * 72U);
  EXPECT_EQ(plan(149 + 10 * 72).streamed_patterns(), 96U);  // 7 groups stay, and 2 places take the others
  EXPECT_EQ(plan(150 + 2 * 72).streamed_patterns(), 320U);
  EXPECT_TRUE(plan(150 + 2 * 72).fits());
  EXPECT_THAT(error_of([&] { plan(293).require_fit(with_memory(293)); }),
              testing::AllOf(HasSubstr("need at least 294 bits"), HasSubstr("has 293"),
                             HasSubstr("memory.bits_per_pe")));
}

TEST(AStreamedPattern, CrossesOnceEachWayInAForwardPass) {
  const Price tight = cost_of("64:32:10", {.batch = 8192}, with_memory(8000));
  // 32 patterns are two sheets of inputs and one of outputs.
  EXPECT_EQ(tight.ledger.total()[Primitive::transfer].calls, tight.memory.streamed_patterns() / 32 * 3);
}

TEST(TheAutomaticKernel, IsNeverDearerAndFitsIfAnyKernelDoes) {
  const auto check = [](const std::function<Price(Kernel)>& price_by) {
    const Price chosen = price_by(Kernel::automatic);
    for (const Kernel kernel : std::span(every<Kernel>).first(index_of(Kernel::automatic))) {
      const Price rival = price_by(kernel);
      EXPECT_TRUE(chosen.memory.fits() || !rival.memory.fits()) << name_of(kernel);
      if (rival.memory.fits() != chosen.memory.fits()) continue;
      EXPECT_LE(chosen.ledger.cycles(), rival.ledger.cycles()) << name_of(kernel);
    }
  };
  check([](Kernel kernel) { return price_product(unfitted(), {}, kernel, 10, 3, 1'000'000); });
  check([](Kernel kernel) { return price_product(unfitted(), {}, kernel, 3, 64, 1'000'000); });
  Dice dice(5);
  const auto size = [&](Index most_bits) { return dice.between(1, Index{1} << dice.between(1, most_bits)); };
  for (int trial = 0; trial < 60; ++trial) {
    const Machine machine = with_memory(Index{1} << dice.between(10, 20));
    const std::array sizes{size(9), size(9), size(9), 1 + size(20)};
    const std::string net = fmt::format("{}:{}:{}", sizes[0], sizes[1], sizes[2]);
    SCOPED_TRACE(fmt::format("{}, batch {}, {} bits", net, sizes[3], machine.memory_bits_per_pe));
    check([&](Kernel kernel) { return price_product(machine, {}, kernel, sizes[0], sizes[1], sizes[3]); });
    const PassKind pass = dice.one_of(every<PassKind>);
    check([&](Kernel kernel) { return cost_of(net, {pass, sizes[3], kernel}, machine); });
  }
}

TEST(LessMemory, AddsTransfersAndNothingElse) {
  for (const PassKind pass : every<PassKind>) {
    const Price roomy = cost_of("64:32:10", {pass, 8192});
    const Price tight = cost_of("64:32:10", {pass, 8192}, with_memory(8000));
    EXPECT_EQ(roomy.ledger.total().cycles(Cause::transfer), Cycles(0));
    EXPECT_GT(roomy.ledger.peak_bits_per_pe, 256 * 3 * 24U);
    EXPECT_TRUE(tight.memory.fits());
    EXPECT_LE(tight.ledger.peak_bits_per_pe, 8000U);
    EXPECT_GT(tight.ledger.cycles(), roomy.ledger.cycles());
    EXPECT_EQ(tight.ledger.cycles() - roomy.ledger.cycles(), tight.ledger.total().cycles(Cause::transfer));
  }
}

}  // namespace
}  // namespace dapsim::test
