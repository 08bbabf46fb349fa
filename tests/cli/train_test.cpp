#include <fmt/format.h>

#include "run.hpp"

namespace dapsim::test {
namespace {

class Train : public testing::Test {
 protected:
  /// Three classes in bands of the first feature. The third feature never varies.
  std::string bands(const std::array<std::string, 3>& labels) const {
    std::string rows = "x,y,constant,label\n";
    for (int i = 0; i < 90; ++i)
      rows += fmt::format("{},{},7,{}\n", 1000 + 10 * (i % 3) + i % 4, i % 7,
                          labels.at(static_cast<std::size_t>(i % 3)));
    return folder.write("bands.csv", rows);
  }

  std::string model_after(const Words& words) const {
    result_of(words + Words{"-o", folder / "out.onnx"});
    return contents(folder / "out.onnx");
  }

  TempFolder folder;
  Words digits{"train", "--synthetic", "700", "--net", "36:12:10"};
};

TEST_F(Train, ReportsTheAgreedKeys) {
  const json result = result_of(digits + Words{"--epochs", "30"});
  EXPECT_EQ(result["epochs"], 30);
  EXPECT_GT(result["train_accuracy"], 0.8);
  EXPECT_GT(result["test_accuracy"], 0.7);
  EXPECT_LT(result["loss"], 0.6);
  EXPECT_EQ(total_cycles(result["by_primitive"]), result["cycles"]);
  EXPECT_DOUBLE_EQ(result["machine_seconds"], result["cycles"].get<double>() / 1e7);
  EXPECT_GT(result["host_seconds"], 0);
}

TEST_F(Train, OneSeedGivesOneModelOnAnyThreadsAndEngine) {
  for (const Words& mode : {Words{},
                            {"--batch", "all"},
                            {"--optimizer", "backprop"},
                            {"--restarts", "3"},
                            {"--format", "float32", "--optimizer", "rprop"}}) {
    const Words words = digits + mode + Words{"--epochs", "3"};
    const std::string model = model_after(words + Words{"--threads", "1"});
    const json cycles = result_of(words + Words{"--threads", "1"})["by_primitive"];
    for (const Words& host : {Words{"--threads", "2"}, {"--threads", "3"}, {"--engine", "step"}}) {
      EXPECT_TRUE(model_after(words + host) == model);
      EXPECT_EQ(result_of(words + host)["by_primitive"], cycles);
    }
    EXPECT_FALSE(model_after(words + Words{"--seed", "2"}) == model);
  }
}

TEST_F(Train, MicrocodeTrainsTheSameModel) {
  const Words words{"train",    "--synthetic", "90",        "--net", "32:32:10",
                    "--epochs", "2",           "--machine", "dap510"};
  EXPECT_TRUE(model_after(words + Words{"--engine", "bit"}) == model_after(words));
}

TEST_F(Train, FiveEpochsAndFiveMoreAreTen) {
  for (const Words& mode : {Words{},
                            {"--batch", "50", "--momentum", "0.8", "--schedule", "0.5/3"},
                            {"--optimizer", "rprop", "--format", "float32"},
                            {"--optimizer", "cg"},
                            {"--optimizer", "manhattan"},
                            {"--patience", "20", "--seed", "5"},
                            {"--optimizer", "cg", "--batch", "100"}}) {
    const std::string half = folder / "half.onnx";
    result_of(digits + mode + Words{"--epochs", "5", "-o", half});
    const std::string whole = model_after(digits + mode + Words{"--epochs", "10"});
    EXPECT_TRUE(model_after({"train", "--synthetic", "700", "--resume", half, "--epochs", "5"}) == whole);
    EXPECT_TRUE(model_after(digits + mode + Words{"--resume", half, "--epochs", "5"}) == whole);
  }
}

TEST_F(Train, AConvolutionalNetLearnsAndResumesWithItsNoise) {
  const Words words{"train",
                    "--synthetic",
                    "600",
                    "--net",
                    "12x12:conv12k3p1:maxpool3s2:conv24p1:avgpool2s1:dropout0.1:10",
                    "--crop",
                    "1",
                    "--batch",
                    "20"};
  const json result = result_of(words + Words{"--epochs", "12", "-o", folder / "half.onnx"});
  EXPECT_GT(result["test_accuracy"], 0.8);
  EXPECT_TRUE(model_after({"train", "--synthetic", "600", "--resume", folder / "half.onnx", "--epochs", "1",
                           "--threads", "3"}) ==
              model_after(words + Words{"--epochs", "13", "--threads", "1"}));
  const Words again{"train",    "--synthetic", "600",  "--resume", folder / "half.onnx",
                    "--epochs", "0",           "--net"};
  EXPECT_EQ(dapsim(again + Words{words[4]}).status, 0);
  EXPECT_THAT(refusal_of(again + Words{"12x12:conv12k3p1:tanh:maxpool3s2:conv24p1:avgpool2s1:dropout0.1:10"}),
              HasSubstr("resuming cannot change"));
  EXPECT_THAT(refusal_of(digits + Words{"--flip"}), HasSubstr("image"));
}

TEST_F(Train, AResumedRunMayChangeItsOptimiserButNotItsNet) {
  const std::string model = folder / "m.onnx";
  const json first = result_of(digits + Words{"--epochs", "3", "-o", model});
  EXPECT_LT(result_of(digits + Words{"--resume", model, "--optimizer", "rprop", "--epochs", "20"})["loss"],
            first["loss"]);
  EXPECT_THAT(refusal_of({"train", "--synthetic", "700", "--resume", model, "--net", "36:9:10"}),
              HasSubstr("36:12:10"));
}

TEST_F(Train, DivergenceSaysWhenAndWhatToTryAndLeavesTheOldModel) {
  const std::string model = folder.write("m.onnx", "precious");
  for (const char* epochs : {"1", "2", "100"}) {
    const Outcome outcome = dapsim(digits + Words{"--output-activation", "linear", "--learning-rate", "1e6",
                                                  "--epochs", epochs, "-o", model});
    EXPECT_EQ(outcome.status, 1);
    EXPECT_THAT(outcome.errors,
                AllOf(testing::ContainsRegex("diverged in epoch [12]"), HasSubstr("learning rate")));
    EXPECT_EQ(contents(model), "precious");
  }
}

TEST_F(Train, AMixThatMakesNoSenseIsRefusedWithTheReason) {
  EXPECT_THAT(refusal_of(digits + Words{"--optimizer", "cg", "--batch", "1"}), HasSubstr("noise"));
  EXPECT_THAT(refusal_of(digits + Words{"--optimizer", "rprop", "--momentum", "0.5"}),
              HasSubstr("--momentum"));
  EXPECT_THAT(refusal_of(digits + Words{"--output-activation", "linear", "--loss", "cross-entropy"}),
              HasSubstr("probabilities"));
  EXPECT_THAT(refusal_of(digits + Words{"--restarts", "2", "--validation", "1"}), HasSubstr("validation"));
  EXPECT_THAT(refusal_of(digits + Words{"-o", folder / "missing/m.onnx"}), HasSubstr("missing"));
  EXPECT_THAT(refusal_of({"train", "--synthetic", "10", "--net", "100000:100000:10"}),
              HasSubstr("bits on each PE"));
}

TEST_F(Train, RestartsKeepTheBestValidationLoss) {
  const json result = result_of(digits + Words{"--restarts", "4", "--epochs", "5"});
  ASSERT_EQ(result["starts"].size(), 4);
  for (const json& start : result["starts"]) {
    EXPECT_GE(start["validation_loss"], result["validation_loss"]);
    EXPECT_EQ(start["kept"], start["validation_loss"] == result["validation_loss"]);
  }
}

TEST_F(Train, TheCurveHasARowForEachEpoch) {
  const json result = result_of(digits + Words{"--target-loss", "0.5", "--curve", folder / "curve.csv"});
  const std::string curve = contents(folder / "curve.csv");
  EXPECT_EQ(result["ending"], "target loss");
  EXPECT_THAT(curve, testing::StartsWith("epoch,loss,accuracy,machine_seconds"));
  EXPECT_EQ(std::ranges::count(curve, '\n'), result["epochs"].get<int>() + 1);
}

TEST_F(Train, PredictionsUseTheFilesOwnLabelsAndStayText) {
  const std::string data = bands({"pear", "=apple", "fig"});
  result_of({"train", data, "-o", folder / "m.onnx", "--epochs", "40"});
  const json result = result_of({"predict", folder / "m.onnx", data, "-o", folder / "out.csv"});
  EXPECT_EQ(result["accuracy"], 1);
  EXPECT_EQ(result["confusion"], json::parse("[[30,0,0],[0,30,0],[0,0,30]]"));
  EXPECT_THAT(contents(folder / "out.csv"),
              testing::ContainsRegex("^prediction,'=apple,fig,pear\npear,[^\n]*\n'=apple,[^\n]*\nfig,"));
}

/// A table whose rows are made from their numbers.
std::string table_of(std::string text, int rows, const std::function<std::string(int)>& row) {
  for (int i = 0; i < rows; ++i) text += row(i) + '\n';
  return text;
}

TEST_F(Train, NeitherIdsNorWholePricesBecomeClasses) {
  const auto on = [&](const std::string& text) {
    return Words{"train", folder.write("t.csv", text), "--epochs", "1"};
  };
  const Words ids =
      on(table_of("id,a,outcome\n", 30, [](int i) { return fmt::format("P{0},{0},{1}", i, i % 2); }));
  EXPECT_THAT(refusal_of(ids), HasSubstr("--label-column"));
  EXPECT_THAT(refusal_of(ids + Words{"--label-column", "id"}),
              AllOf(HasSubstr("t.csv:2: the 30 patterns have 30"), HasSubstr("--ignore-column")));
  EXPECT_THAT(dapsim(ids + Words{"--ignore-column", "id"}).out, HasSubstr("'outcome', with 2 classes"));

  const Words prices = on(table_of("", 30, [](int i) { return fmt::format("{},{}", i, 1 + 2 * i); }));
  EXPECT_THAT(refusal_of(prices), HasSubstr("--task regression"));
  EXPECT_THAT(dapsim(prices + Words{"--task", "regression"}).out, HasSubstr("column 2, by regression"));
  EXPECT_EQ(result_of(prices + Words{"--task", "classification"})["net"], "1:128:30");
  EXPECT_EQ(result_of(prices + Words{"--net", "1:30"})["net"], "1:30");
  EXPECT_THAT(
      refusal_of(on(table_of("", 999, [](int i) { return fmt::format("{},{}000", i, 50 + i % 111); }))),
      HasSubstr("--task regression"));
}

TEST_F(Train, AnAlphabetOrALongTailIsStillClasses) {
  const auto classes = [&](int rows, const std::function<std::string(int)>& label) {
    const std::string text = table_of("", rows, [&](int i) { return fmt::format("{},{}", i, label(i)); });
    return result_of({"train", folder.write("t.csv", text), "--epochs", "1"})["classes"].size();
  };
  EXPECT_EQ(classes(26, [](int i) { return std::string(1, static_cast<char>('A' + i)); }), 26);
  EXPECT_EQ(classes(26, [](int i) { return std::to_string(i + 1); }), 26);
  EXPECT_EQ(classes(300, [](int i) { return fmt::format("kind {}", std::min(i, 59)); }), 60);
}

TEST_F(Train, AHeaderOfNumbersOrAMistypedLabelIsNotAClass) {
  const auto on = [&](const std::string& text) {
    return Words{"train", folder.write("t.csv", text), "--epochs", "1"};
  };
  EXPECT_EQ(result_of(on("2019,2020,class\n1,2,0\n3,4,1\n5,6,1\n"))["classes"], json({"0", "1"}));
  EXPECT_EQ(result_of(on("Spectra\nLabel,400,410\noak,1,2\nelm,3,4\n"))["classes"], json({"elm", "oak"}));
  EXPECT_THAT(dapsim(on("1,2,target\n3,4,decoy\n5,6,target\n")).out, HasSubstr("on 3 patterns"));
  EXPECT_THAT(dapsim(on("a,b,kind\n1,2,target\n3,4,decoy\n")).out, HasSubstr("on 2 patterns"));
  EXPECT_THAT(refusal_of(on("0,1,2\n0.5,0.25,1\n0.1,0.2,0\n")), HasSubstr("could be a header"));
  EXPECT_THAT(refusal_of(on("400,410,kind\n1,2,0\n3,4,1\n5,6,1\n")), HasSubstr("t.csv:1: the label 'kind'"));
  EXPECT_THAT(refusal_of(on("1,0\n2,1O\n3,10\n4,0\n")), HasSubstr("t.csv:2: the label '1O'"));
}

TEST_F(Train, ASyntheticTestSetShrinksForLargePatterns) {
  const json result =
      result_of({"train", "--synthetic", "1", "--net", "128x128:maxpool64:10", "--epochs", "0"});
  std::uint64_t tested = 0;
  for (const json& row : result["confusion"]) {
    for (const json& count : row) tested += count.get<std::uint64_t>();
  }
  EXPECT_EQ(tested, 1024);
}

TEST_F(Train, AConstantColumnContributesNothing) {
  result_of({"train", bands({"1", "5", "7"}), "-o", folder / "m.onnx", "--epochs", "40"});
  const auto answer = [&](const char* row) {
    result_of({"predict", folder / "m.onnx", folder.write("one.csv", row), "-o", folder / "out.csv"});
    return contents(folder / "out.csv");
  };
  EXPECT_THAT(answer("1011,3,7\n"), HasSubstr("\n5,"));
  EXPECT_EQ(answer("1011,3,7\n"), answer("1011,3,-900\n"));
}

TEST_F(Train, RegressionAnswersInTheTargetsOwnUnits) {
  std::string rows;
  for (int i = 0; i < 200; ++i) rows += fmt::format("{},{}\n", i, 5000.5 + 0.1 * i * i);
  const std::string data = folder.write("parabola.csv", rows);
  const json result = result_of({"train", data, "--test", data, "--net", "1:8:1"});
  EXPECT_LT(result["test_rmse"], 40);  // the targets span 4,000
  EXPECT_TRUE(result["train_accuracy"].is_null());
}

TEST_F(Train, TheModelRemembersItsColumns) {
  std::string rows = "id,kind,x,y\n";
  std::string shuffled = "y,x,kind\n";
  for (int i = 0; i < 60; ++i) {
    rows += fmt::format("{},{},{},{}\n", i, i % 2, i % 2, i % 7);
    shuffled += fmt::format("{},{},{}\n", i % 7, i % 2, i % 2);
  }
  const std::string data = folder.write("data.csv", rows);
  const std::string other = folder.write("other.csv", shuffled);
  const std::string model = folder / "m.onnx";
  const Words words{"train", data, "--label-column", "2", "--ignore-column", "id"};
  EXPECT_EQ(result_of(words + Words{"--epochs", "10", "--test", other, "-o", model})["test_accuracy"], 1);
  for (const std::string& file : {data, other}) {
    EXPECT_EQ(result_of({"predict", model, file})["accuracy"], 1);
    EXPECT_TRUE(model_after({"train", file, "--resume", model, "--epochs", "2"}) ==
                model_after(words + Words{"--epochs", "12"}));
  }
}

TEST_F(Train, AFeatureOrTargetFarFromZeroKeepsItsVariation) {
  std::string rows;
  for (int i = 0; i < 100; ++i) rows += fmt::format("1000000.{},{}\n", i % 8 * 125, 200000 + i % 8 * 0.25);
  const std::string data = folder.write("far.csv", rows);
  const Words words{"train", data, "--test", data, "--net", "1:4:1"};
  EXPECT_LT(result_of(words)["test_rmse"],
            0.05);  // real24's steps are 16 in the feature and 16 in the target
  EXPECT_TRUE(model_after(words) == model_after(words + Words{"--engine", "step"}));
}

TEST_F(Train, EveryFileAfterTheTestOptionIsForTesting) {
  const std::string data = bands({"a", "b", "c"});
  const std::string one = folder.write("one.csv", "1000,0,7,a\n");
  const auto report = [](const Words& words) { return dapsim(Words{"train", "--epochs", "1"} + words).out; };
  EXPECT_THAT(report({data, "--test", one, one}),
              AllOf(HasSubstr("on 90 patterns"), HasSubstr("on 2 patterns")));
  EXPECT_THAT(report({"--test", one, data}), AllOf(HasSubstr("on 90 patterns"), HasSubstr("on 1 pattern")));
}

TEST_F(Train, TargetsThatTheOutputsCannotGiveAreNamed) {
  const Words words{"train", folder.write("far.csv", "1,0.5\n2,7.5\n"), "--epochs", "1"};
  EXPECT_THAT(refusal_of(words + Words{"--loss", "cross-entropy"}), HasSubstr("from 0.5 to 7.5"));
  EXPECT_THAT(dapsim(words + Words{"--output-activation", "tanh"}).out,
              HasSubstr("Warning: the targets run"));
  EXPECT_THAT(refusal_of(words + Words{"--label-column", "none"}), HasSubstr("needs labels"));
}

}  // namespace
}  // namespace dapsim::test
