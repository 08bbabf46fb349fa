// Training and prediction from files, through the library.
#include <fmt/format.h>

#include <dapsim/io/model_file.hpp>
#include <dapsim/study/train.hpp>

#include "support/files.hpp"

namespace dapsim::test {
namespace {

TEST(TrainCall, ItsTestScoreIsThatOfPredictingWithTheModelThatItSaved) {
  const TempFolder folder;
  std::string text = "x,side\n";
  for (int i = 0; i < 40; ++i)
    text += fmt::format("{},{}\n", i % 2 == 0 ? -5 - i : 5 + i, i % 2 == 0 ? "left" : "right");
  const auto table = folder.write("t.csv", text);
  const TrainOutcome trained =
      run_train({.choices = {.epochs = 50}, .data = {table}, .test = {table}, .output = folder / "m.onnx"});
  const PredictOutcome predicted =
      run_predict(trained.machine, {}, {.model = trained.saved.value(), .data = {table}});
  EXPECT_EQ(predicted.evaluation.value().confusion, (Confusion{{{0, 0}, 20}, {{1, 1}, 20}}));
  EXPECT_EQ(trained.test.value().score, 1);
  EXPECT_EQ((trained.ledger - trained.result.ledger).cycles(), predicted.ledger.cycles());
}

TEST(TrainCall, OneThatIsStoppedSavesBesideAnEarlierModel) {
  const TempFolder folder;
  const auto earlier = folder.write("m.onnx", "earlier");
  const TrainOutcome outcome =
      run_train({.synthetic = 100, .output = earlier}, {.wants_stop = [] { return true; }});
  EXPECT_TRUE(outcome.interrupted);
  EXPECT_EQ(contents(earlier), "earlier");
  EXPECT_EQ(outcome.saved, folder / "m.interrupted.onnx");
  EXPECT_EQ(read_model(outcome.saved.value()).checkpoint.value().state.step, 1);
}

}  // namespace
}  // namespace dapsim::test
