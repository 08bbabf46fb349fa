// Jobs that are too large, and saves that go wrong.
#include <csignal>

#include <sys/resource.h>

#include "shell.hpp"

namespace dapsim::test {
namespace {

namespace fs = std::filesystem;

/// Each command that writes a file, and that file, which is over a kilobyte.
const std::vector<std::pair<std::string, std::string>> writers{
    {"train --synthetic 50 --epochs 1 -o", "m.onnx"},
    {"train --synthetic 50 --net 4:10 --epochs 99 --curve", "curve.csv"},
    {"matmul --shape 40x3x40 -o", "c.npy"},
    {"predict model.onnx patterns.npy -o", "answers.csv"},
    {"sweep --shape 1..99+1x4x4 -o", "sweep.json"},
    {"trace -o", "trace.html"}};

class Mishap : public WithShell {
 protected:
  void SetUp() override {
    result_of({"train", "--synthetic", "20", "--net", "4:10", "--epochs", "1", "-o", folder / "model.onnx"});
    result_of({"matmul", "--shape", "90x2x4", "-o", folder / "patterns.npy"});
  }

  std::string errors() const { return contents(folder / "errors"); }

  /// Leaves a file that `command` may replace, and that differs from any that it writes. Returns its
  /// contents.
  std::string write_earlier(const std::string& command, const std::string& file) {
    EXPECT_EQ(shell(fmt::format("\"$DAPSIM\" {0} {1} >/dev/null && echo earlier >>{1}", command, file)), 0);
    return contents(folder / file);
  }

  /// Of any command so far.
  static long peak_kilobytes() {
    rusage children{};
    getrusage(RUSAGE_CHILDREN, &children);
    return children.ru_maxrss;
  }
};

// A limit on the size of files stands for a full disk: a write fails part of the way through.
TEST_F(Mishap, AFullDiskLeavesTheEarlierFileAndNoOther) {
  for (const auto& [command, file] : writers) {
    const std::string earlier = write_earlier(command, file);
    EXPECT_EQ(shell(fmt::format("trap '' XFSZ; ulimit -f 1; \"$DAPSIM\" {} {} 2>errors", command, file)), 1);
    EXPECT_THAT(errors(), HasSubstr(file + ": cannot write it"));
    EXPECT_EQ(contents(folder / file), earlier);
    EXPECT_EQ(shell("! ls -A | grep '^\\.'"), 0);
  }
}

// With its signal left alone, the same limit kills the program in the middle of a write.
TEST_F(Mishap, AKillDuringASaveLeavesTheEarlierFile) {
  for (const auto& [command, file] : writers) {
    const std::string earlier = write_earlier(command, file);
    EXPECT_EQ(shell(fmt::format("ulimit -c 0; ulimit -f 1; {{ \"$DAPSIM\" {} {}; exit; }} 2>errors", command,
                                file)),
              128 + SIGXFSZ);
    EXPECT_EQ(contents(folder / file), earlier);
  }
}

TEST_F(Mishap, AClosedPipeLosesOnlyTheText) {
  const std::string train = "\"$DAPSIM\" train --synthetic 50 --epochs 2";
  ASSERT_EQ(shell(train + " -o expected.onnx >/dev/null && mkfifo pipe"), 0);
  // Descriptor 4 is a pipe whose only reader has gone.
  const std::string closed = "exec 3<>pipe 4>pipe 3<&- && ";
  EXPECT_EQ(shell(closed + "env --default-signal=PIPE " + train + " -o killed.onnx >&4; exit"),
            128 + SIGPIPE);
  EXPECT_EQ(shell(closed + "trap '' PIPE && " + train + " -o told.onnx >&4 2>errors"), 1);
  EXPECT_THAT(errors(), HasSubstr("cannot write to standard output"));
  for (const char* model : {"killed.onnx", "told.onnx"})
    EXPECT_TRUE(contents(folder / model) == contents(folder / "expected.onnx")) << model;
}

// Not even root can make a file in /proc. The training would take days.
TEST_F(Mishap, AnUnwritableFolderIsFoundBeforeTraining) {
  for (const char* option : {"-o", "--curve"}) {
    EXPECT_EQ(shell(fmt::format("timeout -s KILL 60 \"$DAPSIM\" train --synthetic 500 --optimizer rprop "
                                "--epochs 1000000000 {} /proc/out 2>errors",
                                option)),
              2);
    EXPECT_THAT(errors(), HasSubstr("the folder /proc is not writable"));
  }
}

TEST_F(Mishap, NoOutputMayBeAnInput) {
  const std::string file = folder.write("file.csv", "1,2\n3,4\n");
  const std::string link = folder / "link.csv";
  fs::create_symlink(file, link);
  const Words digits{"train", "--synthetic", "20"};
  const std::vector<Words> jobs{{"matmul", file, file, "-o", link},
                                {"predict", folder / "model.onnx", file, "-o", file},
                                {"sweep", "--shape", "4x4x4", "--machine", file, "-o", file},
                                {"trace", file, file, "-o", file},
                                {"train", file, "--curve", link},
                                digits + Words{"--test", file, "-o", file},
                                digits + Words{"--resume", file, "-o", file}};
  for (const Words& job : jobs) EXPECT_THAT(refusal_of(job), HasSubstr("also an input"));
  EXPECT_EQ(contents(file), "1,2\n3,4\n");
  EXPECT_THAT(refusal_of(digits + Words{"-o", folder / "new", "--curve", folder / "new"}),
              HasSubstr("twice"));
}

TEST_F(Mishap, NoPageModelOrCurveCanReplaceADataFile) {
  for (const char* name : {"file.csv", "train-images-idx3-ubyte"}) {
    const std::string file = folder.write(name, "1,2\n");
    EXPECT_THAT(refusal_of({"trace", "-o", file}), HasSubstr("ends in .html"));
    EXPECT_THAT(refusal_of({"train", "--synthetic", "20", "-o", file}), HasSubstr("ends in .onnx"));
    EXPECT_THAT(refusal_of({"train", "--curve", file, folder / "patterns.npy"}), HasSubstr("after --curve"));
    EXPECT_EQ(contents(file), "1,2\n");
  }
}

TEST_F(Mishap, PredictionsReplaceEarlierOnesButNotPatterns) {
  const std::string patterns = folder / "patterns.npy";
  for (const std::string name : {"more.csv", "more.npy"}) {
    const std::string file = folder / name;
    const Words predict{"predict", folder / "model.onnx", "-o", file, patterns};
    result_of(predict);
    result_of(predict);
    result_of({"matmul", "--shape", "9x2x4", "-o", file});
    const std::string before = contents(file);
    EXPECT_THAT(refusal_of(predict), HasSubstr("it looks like data"));
    EXPECT_TRUE(contents(file) == before);
  }
  const std::string labels = std::string("\x93NUMPY\1\0\x3A\0", 10) +
                             "{'descr': '|u1', 'fortran_order': False, 'shape': (2,), }\n\1\2";
  for (const auto& file :
       {folder.write("gap.csv", "prediction_id,a\n1,\n"), folder.write("labels.npy", labels)})
    EXPECT_THAT(refusal_of({"predict", folder / "model.onnx", patterns, "-o", file}),
                HasSubstr("looks like data"));
}

TEST_F(Mishap, AModelOrACurveOfAnyNameReplacesAnEmptyFileOrItsOwnKind) {
  const std::string model = folder.write("model.bin", "");
  const std::string curve = folder.write("curve", "");
  for (const int epochs : {1, 2}) {
    const std::string before = contents(model);
    result_of(
        {"train", "--synthetic", "20", "--epochs", std::to_string(epochs), "-o", model, "--curve", curve});
    EXPECT_FALSE(contents(model) == before);
    EXPECT_EQ(std::ranges::count(contents(curve), '\n'), 1 + epochs);
  }
}

TEST_F(Mishap, AMistypedSettingIsFoundBeforeTheDataIsRead) {
  for (const std::string option :
       {"--optimizer", "--loss", "--activation", "--output-activation", "--batch", "--epochs",
        "--learning-rate", "--momentum", "--weight-decay", "--schedule", "--crop", "--restarts", "--patience",
        "--target-loss", "--validation"}) {
    EXPECT_THAT(refusal_of({"train", folder / "absent.csv", option, "oops"}),
                AllOf(HasSubstr(option), HasSubstr("oops")));
  }
  const std::vector<Words> out_of_range{{"--learning-rate", "0", "learning rate"},
                                        {"--momentum", "2", "momentum"},
                                        {"--weight-decay", "-1", "weight decay"},
                                        {"--schedule", "0", "factor"},
                                        {"--restarts", "20000", "to 10000"},
                                        {"--validation", "2", "validation share"},
                                        {"--test", folder / "no-test.csv", "no-test.csv: cannot open"}};
  for (const Words& slip : out_of_range)
    EXPECT_THAT(refusal_of({"train", folder / "absent.csv", slip[0], slip[1]}), HasSubstr(slip[2]));
}

TEST_F(Mishap, AVastJobIsRefusedBeforeItTakesMemory) {
  for (const char* job : {"train --synthetic 2000 --net 1000000:1000000:10", "trace --net 1000000:1000000:10",
                          "train patterns.npy --net 1000000:1000000:10", "train --synthetic 1000000000",
                          "matmul --shape 1000000x1000000x10", "trace --shape 1000000x1000000x10"}) {
    EXPECT_EQ(shell(fmt::format("\"$DAPSIM\" {} 2>errors", job)), 2) << job;
    EXPECT_THAT(errors(), testing::ContainsRegex("too large|need at least")) << job;
  }
  EXPECT_LT(peak_kilobytes(), 1'000'000);
}

// Each has windows whose tables would take gigabytes.
TEST_F(Mishap, AVastImageIsPricedOrRefusedWithoutTakingMemory) {
  for (const char* net : {"1024x1024:maxpool8s1", "1024x1024:avgpool8s1p2", "2730x2730:conv1k3p1"}) {
    EXPECT_EQ(shell(fmt::format("\"$DAPSIM\" cost --pass train --batch 1 --net {} >/dev/null", net)), 0)
        << net;
    EXPECT_EQ(shell(fmt::format("\"$DAPSIM\" train patterns.npy --net {} 2>errors", net)), 2) << net;
  }
  EXPECT_LT(peak_kilobytes(), 1'000'000);
}

TEST(Counters, AJobThatWouldWrapOneIsRefused) {
  const std::string vast = "9007199254740992";
  const std::vector<Words> jobs{{"cost", "--net", "16777216:16777216", "--batch", vast},
                                {"cost", "--net", "4:4", "--batch", vast, "--pass", "train", "--grid", "2"},
                                {"cost", "--net", "3x32x32:conv8:10", "--batch", vast},
                                {"matmul", "--engine", "count", "--shape", vast + "x" + vast + "x" + vast},
                                {"sweep", "--shape", "4294967296x4294967296x4294967296"},
                                {"train", "--synthetic", "4096", "--batch", "1", "--epochs", vast}};
  for (const Words& job : jobs) EXPECT_THAT(refusal_of(job), HasSubstr("2^64")) << job[2];
}

}  // namespace
}  // namespace dapsim::test
