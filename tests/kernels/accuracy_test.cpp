// The functions that are composed of primitives, against the standard library's in double precision.
#include <cmath>

#include <dapsim/kernels/emulator/activation.hpp>

#include "kernels/engines.hpp"

namespace dapsim::test {
namespace {

/// The most that one rounding can lose, relative to the value.
double half_unit(const Emulator& emulator) {
  return emulator.options().format == Format::real24 ? 0x1p-13 : 0x1p-24;
}

/// Values of 13 bits, which both formats hold exactly, of both signs and every size from 2^low to 2^high.
Matrix arguments(int low, int high, bool signs = true) {
  Dice dice(3);
  return tabulate(64, 256, [&](Index, Index col) {
    const int power = low + static_cast<int>(dice.between(0, static_cast<Index>(high - low - 1)));
    return std::ldexp(static_cast<double>(dice.between(4096, 8191)), power - 12) *
           (signs && col % 2 == 1 ? -1 : 1);
  });
}

/// `roundings(x, y)` is the error allowed at x, where the true value is y, in units of `half_unit`.
void expect_accuracy(const Function& function, const Matrix& x, double (*truth)(double),
                     double (*roundings)(double, double), std::optional<float> second = {}) {
  on_every_engine(
      [&](Emulator& emulator) {
        Matrix y(x.rows(), x.cols(), x.order());
        second ? emulator.map(function, {y}, {x, Matrix{{*second}}}) : emulator.map(function, {y}, {x});
        for (Index i = 0; i < x.values().size(); ++i) {
          const double at = x.values()[i];
          // A result may also have been flushed, or held at the edge of the range.
          ASSERT_NEAR(y.values()[i], truth(at), roundings(at, truth(at)) * half_unit(emulator) + 0x1p-124)
              << "at " << at;
        }
      },
      32);
}

double sigmoid(double x) { return 1 / (1 + std::exp(-x)); }

// Two roundings, of log2(e) and of its product with x, are each magnified |x| times by an exponential.
double exponential_bound(double x, double y) { return (4 + 2 * std::abs(x)) * y; }

TEST(Accuracy, OfTheExponentialIsAFewRoundings) {
  Matrix x = arguments(-20, 8, false);
  for (float& value : x.values()) value = -value;
  expect_accuracy(fn::SoftmaxTerm{}, x, [](double v) { return std::exp(v); }, exponential_bound, 0.0F);
}

TEST(Accuracy, OfTheSigmoidIsAFewRoundings) {
  const auto bound = [](double x, double y) { return exponential_bound(std::min(x, 0.0), y); };
  expect_accuracy(fn::Sigmoid{}, arguments(-20, 8), sigmoid, bound);
}

TEST(Accuracy, OfTanhAndTheBipolarSigmoidIsRelativeEvenNearZero) {
  const auto bound = [](double, double y) { return 6 * std::abs(y); };
  expect_accuracy(
      forward_function(Activation::tanh).value_or(fn::Copy{}), arguments(-60, 8),
      [](double x) { return std::tanh(x); }, bound);
  expect_accuracy(
      forward_function(Activation::bipolar).value_or(fn::Copy{}), arguments(-60, 8),
      [](double x) { return std::tanh(x * std::numbers::ln2 / 2); }, bound);
}

// Just below 1, -ln 2 and the logarithm of the fraction cancel, so the error there is absolute.
TEST(Accuracy, OfTheLogarithmIsAFewRoundings) {
  const auto bound = [](double, double y) { return 4 * std::max(std::abs(y), 1.0); };
  expect_accuracy(fn::Logarithm{}, arguments(-126, 127, false), [](double x) { return std::log(x); }, bound);
  expect_accuracy(fn::Logarithm{}, arguments(-2, 2, false), [](double x) { return std::log(x); }, bound);
}

TEST(Accuracy, OfTheInverseRootIsAFewRoundings) {
  const Matrix x = arguments(-99, 126, false);
  const Matrix ones = tabulate(x.rows(), x.cols(), [](Index, Index) { return 1; });
  on_every_engine(
      [&](Emulator& emulator) {
        Matrix y = ones;
        emulator.map(fn::OverDeviation{}, {y}, {ones, x, ones, ones});
        for (Index i = 0; i < x.values().size(); ++i)
          ASSERT_NEAR(y.values()[i] * std::sqrt(double{x.values()[i]}), 1, 4 * half_unit(emulator));
      },
      32);
}

TEST(Tanh, MatchesItsTableAndSaturatesExactly) {
  on_every_engine([](Emulator& emulator) {
    Matrix y{{0.63F, 0.8F, -100, 100, 0, 3e38F}};
    activate(emulator, Activation::tanh, y, y);
    const double tolerance = 2 * half_unit(emulator) + 5e-7;  // the table has six places
    EXPECT_NEAR(y(0, 0), 0.558052, tolerance);
    EXPECT_NEAR(y(0, 1), 0.664037, tolerance);
    EXPECT_EQ(Matrix(y.view().col_range(2, 4)), (Matrix{{-1, 1, 0, 1}}));
  });
}

TEST(BoundedActivations, StayInRangeForAnyInput) {
  const Matrix x = arguments(-126, 126);
  on_every_engine(
      [&](Emulator& emulator) {
        for (const auto& [activation, least] : {std::pair{Activation::sigmoid, 0.0F},
                                                {Activation::softmax, 0.0F},
                                                {Activation::tanh, -1.0F},
                                                {Activation::bipolar, -1.0F}}) {
          Matrix y(x.rows(), x.cols());
          activate(emulator, activation, x, y);
          EXPECT_GE(std::ranges::min(y.values()), least) << name_of(activation);
          EXPECT_LE(std::ranges::max(y.values()), 1) << name_of(activation);
        }
      },
      32);
}

TEST(Softmax, DependsOnlyOnDifferences) {
  on_every_engine([](Emulator& emulator) {
    Matrix y{{1, 1001, -1003}, {2, 1002, -1002}, {3, 1003, -1001}};
    activate(emulator, Activation::softmax, y, y);
    const std::array expected{0.0900305732, 0.2447284711, 0.6652409558};
    for (Index i = 0; i < 9; ++i) EXPECT_NEAR(y(i / 3, i % 3), expected[i / 3], 4 * half_unit(emulator));
  });
}

}  // namespace
}  // namespace dapsim::test
