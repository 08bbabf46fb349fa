// Tables shaped like well-known ones, from the first refusal to a prediction.
#include <fmt/format.h>

#include "run.hpp"

namespace dapsim::test {
namespace {

using testing::ContainsRegex;

class Tables : public testing::Test {
 protected:
  /// Women survive. Some ages and ports, and most cabins, are missing; most tickets are numbers.
  std::string passengers() const {
    std::string text = "PassengerId,Survived,Name,Sex,Age,Ticket,Cabin,Embarked\n";
    for (int i = 0; i < 120; ++i) {
      text += fmt::format("{},{},\"Doe, No. {}\",{},{},{}{},{},{}\n", i + 1, i % 2, i,
                          i % 2 == 1 ? "female" : "male", i % 5 == 1 ? "" : std::to_string(20 + i % 31),
                          i % 4 == 0 ? "PC " : "", 1700 + i, i % 3 == 0 ? fmt::format("C{}", i) : "",
                          i == 61 ? "" : std::string(1, "SCQ"[i % 3]));
    }
    return folder.write("passengers.csv", text);
  }

  TempFolder folder;
  std::string model = folder / "m.onnx";
};

TEST_F(Tables, PassengersTrainWithTheTwoOptionsThatTheMessagesName) {
  Words words{"train", passengers(), "--epochs", "40", "-o", model};
  EXPECT_THAT(refusal_of(words), HasSubstr("--label-column"));
  words = words + Words{"--label-column", "Survived"};
  EXPECT_THAT(refusal_of(words), AllOf(HasSubstr("'Age'"), HasSubstr("--missing mean")));
  words = words + Words{"--missing", "mean", "--test", passengers()};
  EXPECT_THAT(dapsim(words).out, AllOf(ContainsRegex("categories +'Sex' .2., 'Embarked' .3."),
                                       ContainsRegex("left out +'PassengerId'"),
                                       ContainsRegex("left out +'Name', 'Ticket', 'Cabin'")));
  const json result = result_of(words);
  EXPECT_GE(result["test_accuracy"], 0.95);
  EXPECT_EQ(result["columns"][3]["categories"], json({"female", "male"}));
  EXPECT_EQ(result["columns"][0]["use"], "row numbers");
  EXPECT_EQ(result_of({"predict", model, passengers()})["accuracy"], result["test_accuracy"]);
  EXPECT_EQ(result_of({"train", passengers(), "--resume", model, "--epochs", "1"})["columns"],
            result["columns"]);
}

TEST_F(Tables, ARowThatIsDroppedKeepsItsPlaceAmongThePredictions) {
  result_of({"train", passengers(), "--label-column", "Survived", "--missing", "drop", "--epochs", "40", "-o",
             model});
  const std::string data =
      folder.write("new.csv", "Sex,Age,Embarked\nmale,30,S\nmale,,S\nfemale,30,C\n,,S\n");
  result_of({"predict", model, data, "-o", folder / "out.csv"});
  EXPECT_THAT(contents(folder / "out.csv"), ContainsRegex("\n0,[^\n]*\nNA,NA,NA\n1,[^\n]*\nNA,NA,NA\n$"));
  result_of({"predict", model, data, "-o", folder / "out.npy"});
  EXPECT_THAT(contents(folder / "out.npy"), HasSubstr("(4, 2)"));
  EXPECT_EQ(result_of({"predict", model, data, "--missing", "mean"})["patterns"], 4);
}

TEST_F(Tables, RenumberingTheRowsChangesNoPrediction) {
  const auto flowers = [&](const char* name, int first, int step) {
    std::string text = "Id,Petal,Species\n";
    for (int i = 0; i < 60; ++i)
      text += fmt::format("{},{}.{},kind {}\n", first + step * i, i / 20 * 2, i % 9, i / 20);
    return folder.write(name, text);
  };
  const json result =
      result_of({"train", flowers("a.csv", 1, 1), "--test", flowers("b.csv", 60, -1), "--epochs", "60"});
  EXPECT_GE(result["test_accuracy"], 0.98);
}

TEST_F(Tables, AResumedRunTakesOnlyTheColumnOptionsThatItsModelRemembers) {
  const std::string data = folder.write("t.csv", "p,q,x,label\n1,2,3,0\n4,5,7,1\n");
  const Words first{"--ignore-column", "p", "--categorical", "q"};
  result_of(Words{"train", data, "--epochs", "1", "-o", model} + first);
  const Words resume{"train", "--epochs", "1", "--resume", model};
  result_of(resume + Words{data} + first);
  result_of(resume + Words{data, "--ignore-column", "1", "--categorical", "2"});
  result_of(resume + Words{folder.write("less.csv", "X,Q,label\n3,2,0\n7,5,1\n")} + first);
  result_of(resume +
            Words{folder.write("more.csv", "r,q,x,label\n1,2,3,0\n4,5,7,1\n"), "--ignore-column", "r"});

  for (const Words& change : {Words{"--ignore-column", "x", "'x') was a feature"},
                              {"--ignore-column", "2", "'q') was a feature"},
                              {"--ignore-column", "label", "was the label"},
                              {"--ignore-column", "z", "not one of its columns"},
                              {"--categorical", "x", "'x') was read as numbers"},
                              {"--categorical", "p", "'p') was not a feature"}}) {
    EXPECT_THAT(refusal_of(resume + Words{data, change[0], change[1]}),
                AllOf(HasSubstr(change[0]), HasSubstr(change[2])));
  }
  EXPECT_THAT(
      refusal_of(resume + Words{folder.write("bare.csv", "1,2,3,0\n4,5,7,1\n"), "--categorical", "3"}),
      HasSubstr("was read as numbers"));
}

TEST_F(Tables, IgnoredColumnsRunUpToTheNextFile) {
  const std::string data = folder.write("t.csv", "p,q,x,label\n1,2,3,0\n4,5,7,1\n");
  for (const Words& words : {Words{data, "--ignore-column", "p", "q"},
                             {"--ignore-column", "p", "q", data},
                             {"--ignore-column", "p", data, "--ignore-column", "q"},
                             {"--ignore-column", "p,q", data}}) {
    EXPECT_THAT(result_of(Words{"train", "--epochs", "1"} + words)["net"].get<std::string>(),
                testing::StartsWith("1:"));
  }
}

}  // namespace
}  // namespace dapsim::test
