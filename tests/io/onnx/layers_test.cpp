// The layers that only an imported model has.
#include <dapsim/mlp/data/random.hpp>

#include "io/onnx/graphs.hpp"

namespace dapsim::test {
namespace {

const Model& model_with_every_layer() {
  static const Model model =
      load(graph("float[N, 2]", constant("w", "float[2, 3]", "0.5, -1, 0.3, 0.8, 0.2, -0.6") +
                                    constant("c", "float[3]", "2, -1, 0.5") + R"(
      a = Gemm(x, w) b = Tanh(a) d = Sigmoid(b) e = Mul(d, c) f = Tanh(e) y = LogSoftmax(f))"))
          .model;
  return model;
}

struct Result {
  Bundle gradient;
  float loss;
  Cycles cycles;
};

Result run(const Bundle& weights, const EmulatorOptions& options) {
  const Network& network = model_with_every_layer().network;
  Matrix inputs(2, 5);
  Matrix targets(3, 5);
  Matrix z(3, 5);
  Random random(1, Stream::data);
  random.fill(inputs, -1, 1);
  random.fill(targets, -2, 0);

  Emulator emulator(load_machine(), options);
  Passes passes(emulator, network, Kernel::outer);
  const Criterion criterion(Loss::squared, Activation::linear);
  Bundle gradient = network.zero_weights(emulator);
  passes.gradient(weights, criterion, {inputs, targets, z}, gradient);
  const float loss = passes.loss(criterion, {inputs, targets, z});
  return {gradient, loss, emulator.ledger().cycles()};
}

TEST(ImportedLayers, TheirGradientsMatchFiniteDifferences) {
  constexpr float h = 0.01F;
  const EmulatorOptions options{.format = Format::float32, .threads = 1};
  const Bundle& weights = model_with_every_layer().weights;
  ASSERT_EQ(weights.size(), 4U);
  const Bundle gradient = run(weights, options).gradient;
  for (Index layer = 0; layer < weights.size(); ++layer) {
    for (Index i = 0; i < weights[layer].values().size(); ++i) {
      const auto loss_at = [&](float change) {
        Bundle moved = weights;
        moved[layer].values()[i] += change;
        return run(moved, options).loss;
      };
      EXPECT_NEAR(gradient[layer].values()[i], (loss_at(h) - loss_at(-h)) / (2 * h), 1e-4)
          << layer << ", " << i;
    }
  }
}

TEST(ImportedLayers, TheEnginesAgreeOnTheirBitsAndCycles) {
  const Result step = run(model_with_every_layer().weights, {.engine = Engine::step});
  const Result fast = run(model_with_every_layer().weights, {.engine = Engine::fast});
  EXPECT_EQ(step.gradient, fast.gradient);
  EXPECT_EQ(step.cycles, fast.cycles);
}

TEST(ImportedLayers, LogSoftmaxHoldsWhereSoftmaxUnderflows) {
  EXPECT_THAT(outputs(load(graph("float[N, 3]", "y = LogSoftmax(x)")).model, {1000, 0, -1000}),
              are_near({0, -1000, -2000}));
}

}  // namespace
}  // namespace dapsim::test
