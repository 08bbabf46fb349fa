// What training does with no options, on data that is not tidy.
#include <cmath>

#include <fmt/ranges.h>

#include "run.hpp"
#include "support/grids.hpp"

namespace dapsim::test {
namespace {

using Row = std::vector<double>;

class Defaults : public testing::Test {
 protected:
  double uniform() { return static_cast<double>(dice.between(1, 0xFFFFFF)) * 0x1p-24; }
  double normal() {
    const double radius = std::sqrt(-2 * std::log(uniform()));
    return radius * std::cos(2 * std::numbers::pi * uniform());
  }

  /// `finish` takes a row's number and its normal features, and adds the label.
  std::string table(const char* name, Index rows, Index features,
                    const std::function<void(Index, Row&)>& finish) {
    std::string text;
    for (Index i = 0; i < rows; ++i) {
      Row row(features);
      std::ranges::generate(row, [&] { return normal(); });
      finish(i, row);
      text += fmt::format("{:.6g}\n", fmt::join(row, ","));
    }
    return folder.write(name, text);
  }

  json trained(Index rows, Index features, const std::function<void(Index, Row&)>& finish,
               const Words& more = {}) {
    const std::string data = table("train.csv", rows, features, finish);
    const std::string test = table("test.csv", 3000, features, [&](Index i, Row& x) { finish(rows + i, x); });
    return result_of(Words{"train", data, "--test", test, "--threads", "1"} + more);
  }

  TempFolder folder;
  Dice dice{1};
};

// The suite's name keeps these out of the sanitizers' run, where each would take a minute.
using DefaultsAtLength = Defaults;

TEST_F(DefaultsAtLength, OneOutlierDoesNotHideTheRest) {
  const auto finish = [](Index i, Row& x) {
    if (i == 7) x[0] = 999;
    x.push_back(x[0] > 0 ? 1 : 0);
  };
  EXPECT_GT(trained(31'000, 4, finish)["test_accuracy"], 0.997);
}

TEST_F(DefaultsAtLength, ASkewedFeatureIsLearnt) {
  const auto finish = [](Index, Row& x) {
    x.push_back(x[0] > 0 ? 1 : 0);
    x[0] = std::exp(2 * x[0]);
  };
  EXPECT_GT(trained(31'000, 4, finish)["test_accuracy"], 0.993);
}

TEST_F(DefaultsAtLength, ASkewedTargetIsLearnt) {
  const auto finish = [](Index i, Row& x) {
    // The error at one test row where training had hardly any would outweigh all the others.
    if (i >= 31'000) x[0] = std::min(x[0], 3.0);
    x.push_back(std::exp(1.5 * x[0]));
  };
  EXPECT_LT(trained(31'000, 4, finish)["test_rmse"], 0.36);
}

TEST_F(DefaultsAtLength, ACheckerboardIsLearntOnEitherSideOfARoundNumberOfRows) {
  const auto finish = [&](Index, Row& x) {
    x = {4 * uniform(), 4 * uniform()};
    x.push_back(std::fmod(std::floor(x[0]) + std::floor(x[1]), 2));
  };
  for (const Index rows : {30'000U, 30'001U}) EXPECT_GT(trained(rows, 2, finish)["test_accuracy"], 0.98);
}

TEST_F(DefaultsAtLength, WildValuesOfSeveralSizesAreBoundedInPredictionToo) {
  const auto finish = [](Index i, Row& x) {
    x.push_back(x[0] + x[1] > 0 ? 1 : 0);
    if (i % 100 == 3) x[0] = -9999;
    if (i % 500 == 4) x[1] = i % 1000 == 4 ? 1e12 : 1e5;
  };
  EXPECT_GT(trained(1000, 3, finish)["test_accuracy"], 0.97);
}

TEST_F(DefaultsAtLength, AWildInputThatExplainsAWildTargetIsKept) {
  const auto finish = [&](Index i, Row& x) {
    if (i % 100 == 0) x[0] = 500 + 500 * uniform();
    x.push_back(3 * x[0] + 0.5);
  };
  EXPECT_LT(trained(2000, 2, finish)["test_rmse"], 10);  // a bound would cost over 40
}

TEST_F(DefaultsAtLength, AnOutlierIsBoundedBesideASkewedTarget) {
  const auto finish = [](Index i, Row& x) {
    x.push_back(std::exp(x[0]));
    if (i == 7) x[0] = 999;
  };
  EXPECT_LT(trained(4000, 4, finish)["test_rmse"], 0.5);  // with no bound it is over 1
}

TEST_F(DefaultsAtLength, ASmallNoisyRegressionComesNearItsNoise) {
  const auto finish = [&](Index, Row& x) { x.push_back(0.5 * (x[0] + x[1] - x[2] + x[3]) + normal()); };
  EXPECT_LT(trained(310, 10, finish)["test_rmse"], 1.15);  // the noise is 1, and guessing the mean gives 1.41
}

TEST_F(Defaults, ATinySetKeepsEveryRowWhateverWouldHoldSomeOut) {
  const std::string data = folder.write("xor.csv", "0,0,0\n0,1,1\n1,0,1\n1,1,0\n");
  for (const Words& option : {Words{}, {"--patience", "50"}, {"--restarts", "2"}, {"--validation", "0.1"}}) {
    const json result = result_of(Words{"train", data, "--test", data} + option);
    EXPECT_EQ(result["test_accuracy"], 1);
    EXPECT_FALSE(result.contains("validation_loss"));
  }
}

TEST_F(DefaultsAtLength, ALongRunLearnsToItsEndAndThenLearnsNewRows) {
  const auto side_of = [](Index feature) {
    return [=](Index, Row& x) { x.push_back(x[feature] > 0 ? 1 : 0); };
  };
  const std::string first = table("first.csv", 200, 2, side_of(0));
  const std::string second = table("second.csv", 200, 2, side_of(1));
  for (const Words& mode :
       {Words{}, {"--optimizer", "backprop"}, {"--optimizer", "manhattan"}, {"--schedule", "0.9"}}) {
    const Words words{"train", first, "--net", "2:8:2", "--epochs", "400", "-o", folder / "m.onnx"};
    const json long_run = result_of(words + mode);
    EXPECT_EQ(long_run["settings"]["schedule"]["factor"] == 1, mode.empty() || mode[0] != "--schedule");
    EXPECT_GT(
        result_of({"train", second, "--resume", folder / "m.onnx", "--epochs", "100"})["train_accuracy"],
        0.95);
  }
}

TEST_F(Defaults, ATextColumnIsNotTakenAsTheLabelBeforeAnOutcome) {
  const Words words{"train",
                    folder.write("ads.csv", "Gender,Age,Purchased\nm,31,0\nf,45,1\nm,52,1\nf,23,0\n"),
                    "--epochs", "1"};
  EXPECT_THAT(refusal_of(words), HasSubstr("--label-column"));
  EXPECT_EQ(result_of(words + Words{"--label-column", "Purchased"})["net"], "3:128:2");
}

TEST_F(Defaults, GrothersSigmoidsAndConjugateGradientAreOneOptionAway) {
  const Words words{"train",    "--synthetic", "100", "--net",          "16:8:10",
                    "--epochs", "2",           "-o",  folder / "m.onnx"};
  EXPECT_EQ(result_of(words)["settings"]["optimizer"], "adam");
  EXPECT_THAT(contents(folder / "m.onnx"), HasSubstr("activation1/Relu"));
  EXPECT_EQ(result_of(words + Words{"--optimizer", "cg"})["settings"]["batch"], "all");
  EXPECT_THAT(contents(folder / "m.onnx"), HasSubstr("activation1/Sigmoid"));
}

}  // namespace
}  // namespace dapsim::test
