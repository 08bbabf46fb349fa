// How kernels fail: overflow, bad shapes, and the caller's floating-point mode afterwards.
#include <cfenv>

#include <dapsim/kernels/emulator/activation.hpp>
#include <dapsim/kernels/engines/gpu/gpu.hpp>

#include "kernels/engines.hpp"

namespace dapsim::test {
namespace {

using testing::HasSubstr;

constexpr float infinity = std::numeric_limits<float>::infinity();

bool overflows(const std::function<void()>& body) {
  return error_of<OverflowError>(body) == OverflowError().what();
}

TEST(Overflow, InAProductIsAnErrorThatNoActivationHides) {
  on_every_engine([](Emulator& emulator) {
    for (const Kernel kernel : every<Kernel>) {
      const auto multiply = [&](const Matrix& a, float b, float bias) {
        Matrix c(1, 1);
        emulator.multiply(kernel, a, filled(a.cols(), 1, b), c,
                          {.bias = Matrix{{bias}}, .then = fn::Sigmoid{}});
      };
      EXPECT_FALSE(overflows([&] { multiply({{1e38F, 1e38F}}, 1, 1e38F); }));
      EXPECT_TRUE(overflows([&] { multiply({{1e20F}}, 1e20F, 0); }));
      EXPECT_TRUE(overflows([&] { multiply({{2e38F, 2e38F}}, 1, 0); }));
      EXPECT_TRUE(overflows([&] { multiply({{2e38F}}, 1, 2e38F); }));
      EXPECT_TRUE(overflows([&] { multiply({{2e38F, 0, 0, 0, 2e38F, 0, 0, 0, -3e38F}}, 1, 0); }));
      EXPECT_TRUE(overflows([&] { multiply({{infinity}}, 0, 0); }));
    }
  });
}

TEST(Overflow, OnAnotherThreadReachesTheCaller) {
  Emulator emulator(unfitted(), {.threads = 3});
  Matrix a = filled(300, 300, 1);
  a(299, 298) = a(299, 299) = 3e38F;
  Matrix result(300, 300);
  EXPECT_THROW(emulator.multiply(Kernel::outer, a, a, result), OverflowError);
  EXPECT_THROW(emulator.map(fn::Add{}, {result}, {a, a}), OverflowError);
  EXPECT_THROW(emulator.reduce_rows(Reduction::sum, a, result.view().col_range(0, 1)), OverflowError);
}

/// The outputs of a function for one value of each input; nothing if it overflows.
std::optional<Matrix> outcome(Emulator& emulator, const Sample& sample, const Matrix& given) {
  Matrix result(1, sample.outputs);
  std::vector<MutableView> outputs(sample.outputs);
  std::vector<View> inputs(sample.inputs);
  for (Index i = 0; i < outputs.size(); ++i) outputs[i] = result.view().col_range(i, 1);
  for (Index i = 0; i < inputs.size(); ++i) inputs[i] = given.view().col_range(i, 1);
  if (overflows([&] { map_any(emulator, sample.function, outputs, inputs); })) return std::nullopt;
  return result;
}

// A comparison, a clamp or a division could each swallow an infinity on its way to the result.
TEST(Overflow, InsideAnyFunctionIsAnErrorOnBothEngines) {
  const std::array extremes{
      0.0F, 1.0F, -1.0F, 1e-37F, 3e38F, -3e38F, infinity, -infinity, std::numeric_limits<float>::quiet_NaN()};
  on_every_engine([&](Emulator& emulator) {
    Emulator definition(emulator.machine(), {.format = emulator.options().format, .engine = Engine::step});
    Dice dice(4);
    for (const Sample& sample : function_samples) {
      for (Index trial = 0; trial < 30 * sample.inputs * sample.inputs; ++trial) {
        const Matrix given = tabulate(1, sample.inputs, [&](Index, Index) { return dice.one_of(extremes); });
        ASSERT_EQ(outcome(emulator, sample, given), outcome(definition, sample, given))
            << "function " << sample.function.index() << " of " << testing::PrintToString(given);
      }
    }
  });
}

TEST(Padding, NeverOverflows) {
  on_every_engine([](Emulator& emulator) {
    for (const auto& [rows, cols] : {std::pair<Index, Index>{1, 1}, {5, 1}, {1, 5}, {3, 7}, {17, 18}}) {
      for (const Matrix& divisor :
           {filled(rows, cols, 4), filled(1, cols, 4), filled(rows, 1, 4), filled(1, 1, 4)}) {
        Matrix x = filled(rows, cols, 8);
        emulator.map(fn::Divide{}, {x}, {x, divisor});
        emulator.map(fn::Divide{}, {x.view().t()}, {x.view().t(), divisor.view().t()});
        EXPECT_EQ(x, filled(rows, cols, 0.5));
      }
      // Here the padding, a zero, is far above the largest real value.
      Matrix z = filled(rows, cols, -1000);
      activate(emulator, Activation::softmax, z, z);
      EXPECT_NEAR(z(0, 0), 1.0 / static_cast<double>(rows), 1e-4);
    }
  });
}

TEST(TheCallersFloatingPointMode, IsRestoredAndChangesNoResult) {
  Dice dice(5);
  const Matrix a = dice.matrix(96, 96);
  on_every_engine(
      [&](Emulator& emulator) {
        const auto square = [&] {
          Matrix c(96, 96);
          emulator.multiply(Kernel::outer, a, a, c, {.then = fn::Sigmoid{}});
          return c;
        };
        const Matrix expected = square();
        const Finally restore([] { std::fesetround(FE_TONEAREST); });
        std::fesetround(FE_UPWARD);
        EXPECT_EQ(square(), expected);
        Matrix zero(1, 1);
        EXPECT_THROW(emulator.map(fn::Divide{}, {zero}, {zero, zero}), OverflowError);

        // fegetround reads the x87's mode, so the vector unit's is found by using it.
        const volatile float tiny = 0x1p-126F;
        const volatile float rounded_up = 1 + tiny;
        const volatile float subnormal = tiny / 4;
        EXPECT_GT(rounded_up, 1);
        EXPECT_EQ(subnormal * 4, 0x1p-126F);
      },
      32);
}

TEST(MismatchedShapes, AreNamedAndChargeNothing) {
  const bool has_device = error_of([] { gpu::choose_device(""); }).find("OpenCL") == std::string::npos;
  for (const Engine engine : every<Engine>) {
    if (engine == Engine::gpu && !has_device) continue;
    Emulator emulator(unfitted(4), {.engine = engine});
    Matrix storage(9, 9);
    const auto m = [&](Index rows, Index cols) { return storage.view().block(0, 0, rows, cols); };
    const auto product = [&](View a, View b, MutableView c, const Epilogue& epilogue = {},
                             Kernel kernel = Kernel::outer) {
      return error_of([&] { emulator.multiply(kernel, a, b, c, epilogue); });
    };
    EXPECT_THAT(product(m(2, 3), m(4, 5), m(2, 5)), HasSubstr("cannot multiply 2x3 by 4x5"));
    EXPECT_THAT(product(m(2, 3), m(3, 5), m(5, 2)), HasSubstr("a 2x5 result, not 5x2"));
    EXPECT_THAT(product(m(2, 0), m(0, 5), m(2, 5)), HasSubstr("empty"));
    EXPECT_THAT(product(m(2, 3), m(3, 5), m(2, 5), {.bias = m(3, 1)}), HasSubstr("bias"));
    EXPECT_THAT(product(m(2, 3), m(3, 5), m(2, 5), {.then = fn::Add{}}), HasSubstr("epilogue"));
    EXPECT_THAT(product(m(2, 3), m(3, 5), m(2, 5), {.then = fn::Add{}, .operand = m(2, 4)}),
                HasSubstr("epilogue"));
    EXPECT_THAT(product(m(2, 3), m(3, 5), m(2, 5), {}, Kernel::matrix_vector), HasSubstr("only one column"));
    EXPECT_THAT(error_of([&] { emulator.map(fn::Add{}, {m(2, 3)}, {m(2, 3)}); }), HasSubstr("has 2 inputs"));
    EXPECT_THAT(error_of([&] { emulator.map(fn::Copy{}, {m(2, 3)}, {m(2, 2)}); }),
                HasSubstr("2x2 operand does not fit a 2x3"));
    EXPECT_THAT(error_of([&] { emulator.map(fn::Copy{}, {m(2, 3)}, {m(3, 2).t()}); }),
                HasSubstr("lie alike"));
    EXPECT_THAT(error_of([&] { emulator.reduce_rows(Reduction::sum, m(2, 3), m(3, 1)); }),
                HasSubstr("2x1 result, not 3x1"));
    EXPECT_THAT(error_of([&] { emulator.gather_columns(m(2, 3), std::array<Index, 1>{3}, m(2, 1)); }),
                HasSubstr("column 3 of 3"));
    EXPECT_EQ(emulator.ledger(), Ledger{});
  }
}

}  // namespace
}  // namespace dapsim::test
