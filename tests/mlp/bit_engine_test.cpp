// A whole network on 1-bit PEs.
#include <dapsim/mlp/net/passes.hpp>
#include <dapsim/simulator/bit/engine.hpp>

#include "support/grids.hpp"

namespace dapsim::test {
namespace {

TEST(TheBitEngine, RunsGrothersNetForwardAndBackwardWithTheSameBitsAndAnInstructionForEachCycle) {
  const Network network = parse_network("32:32:10");
  const Bundle weights = network.random_weights(1);
  Dice dice(6);
  const Matrix inputs = dice.matrix(32, 45);
  const Matrix targets = dice.matrix(10, 45, 0, 1);
  for (const Kernel kernel : std::span(every<Kernel>).first(index_of(Kernel::matrix_vector))) {
    const auto run = [&](Engine engine) {
      Emulator emulator(load_machine("dap510"), {.engine = engine});
      Bundle results = network.zero_weights(emulator);
      Matrix z = emulator.matrix(10, 45);
      Passes(emulator, network, kernel)
          .gradient(weights, {Loss::squared, Activation::sigmoid}, {inputs, targets, z}, results);
      results.push_back(z);
      if (const auto* array = dynamic_cast<bit::Engine*>(&emulator.grid().engine())) {
        EXPECT_EQ(array->instructions_run(), emulator.ledger().cycles().count());
      }
      return std::pair(results, emulator.ledger());
    };
    const auto serial = run(Engine::bit);
    EXPECT_EQ(serial, run(Engine::step)) << name_of(kernel);
    EXPECT_EQ(serial, run(Engine::fast)) << name_of(kernel);
  }
}

}  // namespace
}  // namespace dapsim::test
