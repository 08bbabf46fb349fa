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
};

// A limit on the size of files stands for a full disk: a write fails part of the way through.
TEST_F(Mishap, AFullDiskLeavesTheEarlierFileAndNoOther) {
  for (const auto& [command, file] : writers) {
    folder.write(file, "earlier");
    EXPECT_EQ(shell(fmt::format("trap '' XFSZ; ulimit -f 1; \"$DAPSIM\" {} {} 2>errors", command, file)), 1);
    EXPECT_THAT(errors(), HasSubstr(file + ": cannot write it"));
    EXPECT_EQ(contents(folder / file), "earlier");
    EXPECT_EQ(shell("! ls -A | grep '^\\.'"), 0);
  }
}

// With its signal left alone, the same limit kills the program in the middle of a write.
TEST_F(Mishap, AKillDuringASaveLeavesTheEarlierFile) {
  for (const auto& [command, file] : writers) {
    folder.write(file, "earlier");
    EXPECT_EQ(shell(fmt::format("ulimit -c 0; ulimit -f 1; {{ \"$DAPSIM\" {} {}; exit; }} 2>errors", command,
                                file)),
              128 + SIGXFSZ);
    EXPECT_EQ(contents(folder / file), "earlier");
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

TEST_F(Mishap, NeitherAPageNorAModelCanReplaceADataFile) {
  const std::string file = folder.write("file.csv", "1,2\n");
  EXPECT_THAT(refusal_of({"trace", "-o", file}), HasSubstr("ends in .html"));
  EXPECT_THAT(refusal_of({"train", "--synthetic", "20", "-o", file}), HasSubstr("ends in .onnx"));
  EXPECT_EQ(contents(file), "1,2\n");
}

TEST_F(Mishap, AVastJobIsRefusedBeforeItTakesMemory) {
  for (const char* job : {"train --synthetic 2000 --net 1000000:1000000:10", "trace --net 1000000:1000000:10",
                          "train patterns.npy --net 1000000:1000000:10", "train --synthetic 1000000000",
                          "matmul --shape 1000000x1000000x10", "trace --shape 1000000x1000000x10"}) {
    EXPECT_EQ(shell(fmt::format("\"$DAPSIM\" {} 2>errors", job)), 2) << job;
    EXPECT_THAT(errors(), testing::ContainsRegex("too large|need at least")) << job;
  }
  rusage children{};
  getrusage(RUSAGE_CHILDREN, &children);
  EXPECT_LT(children.ru_maxrss, 1'000'000);  // kilobytes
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
