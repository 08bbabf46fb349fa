// What only a separate process can show: signals, and other processors.
#include "shell.hpp"

namespace dapsim::test {
namespace {

class Process : public WithShell {
 protected:
  std::string model_made_by(const std::string& launcher, const std::string& format) const {
    EXPECT_EQ(shell(fmt::format("{} \"$DAPSIM\" train --synthetic 70 --net 19:21:10 --activation tanh "
                                "--epochs 3 --format {} -o m.onnx >/dev/null 2>&1",
                                launcher, format)),
              0)
        << launcher;
    return contents(folder / "m.onnx");
  }

  /// Starts an endless run, and sends the signal once `ready` holds. Returns the exit status.
  int signalled(const std::string& launcher, const Words& train, const std::string& signal,
                const std::string& ready = catching) const {
    return shell(fmt::format(
        "{{ TMPDIR=$PWD env --default-signal {} \"$DAPSIM\" {} --epochs 100000 --json >result.json 2>errors "
        "& }} && "
        "for try in $(seq 3000); do sleep 0.01; {} && break; done; sleep 0.03; kill -{} $!; wait $!",
        launcher, fmt::join(train, " "), ready, signal));
  }

  json interrupted(const std::string& working_folder, const Words& train) const {
    EXPECT_EQ(signalled("-C " + working_folder, train, "INT"), 130);
    return json::parse(contents(folder / "result.json"));
  }

  /// The program has said that it catches Ctrl-C (bit 1 of SigCgt).
  static constexpr const char* catching =
      "grep -q '^SigCgt:.*[2367abef]$' /proc/$!/status && grep -qx dapsim /proc/$!/comm";
  Words small{"train", "--synthetic", "400", "--net", "16:8:10"};
};

TEST_F(Process, EveryInstructionSetGivesTheSameModel) {
  for (const char* format : {"real24", "float32"}) {
    const std::string model = model_made_by("", format);
    for (const char* cap : {"DAPSIM_ISA=baseline", "DAPSIM_ISA=avx2"})
      EXPECT_TRUE(model_made_by(cap, format) == model) << cap;
  }
}

TEST_F(Process, AProcessorWithoutAvxGivesTheSameModel) {
#ifndef __x86_64__
  GTEST_SKIP() << "this is not an x86-64 build";
#endif
  if (shell("command -v qemu-x86_64 >/dev/null") != 0) GTEST_SKIP() << "qemu-x86_64 is not installed";
  for (const char* format : {"real24", "float32"}) {
    const std::string model = model_made_by("", format);
    for (const char* qemu : {"qemu-x86_64 -cpu Nehalem", "qemu-x86_64 -cpu Haswell"})
      EXPECT_TRUE(model_made_by(qemu, format) == model) << qemu;
  }
}

TEST_F(Process, AProcessorWhoseSystemHasNotEnabledAvxGivesTheSameModel) {
#ifndef __x86_64__
  GTEST_SKIP() << "this is not an x86-64 build";
#endif
  if (shell("command -v qemu-x86_64 >/dev/null") != 0) GTEST_SKIP() << "qemu-x86_64 is not installed";
  // Both still list AVX2. The first saves no wide registers at all, and the second not those of AVX.
  const std::string model = model_made_by("", "real24");
  for (const char* qemu : {"qemu-x86_64 -cpu Haswell,-xsave", "qemu-x86_64 -cpu Haswell,-avx"})
    EXPECT_TRUE(model_made_by(qemu, "real24") == model) << qemu;
}

TEST_F(Process, AnInterruptedRunIsSavedAndResumesAsIfNothingHadHappened) {
  const Words train{"train", "--synthetic",     "400",  "--net", "16:8:10", "--batch",
                    "1",     "--learning-rate", "0.001"};
  const json result = interrupted(".", train);
  ASSERT_EQ(result["ending"], "interrupted");
  result_of(train +
            Words{"--resume", folder / "interrupted.onnx", "--epochs", "2", "-o", folder / "resumed.onnx"});
  result_of(train +
            Words{"--epochs", std::to_string(result["epochs"].get<int>() + 2), "-o", folder / "whole.onnx"});
  EXPECT_TRUE(contents(folder / "resumed.onnx") == contents(folder / "whole.onnx"));
}

TEST_F(Process, AnInterruptedRunInAnUnwritableFolderIsSavedInTheTemporaryOne) {
  const json result = interrupted("/proc", {"train", "--synthetic", "400", "--batch", "1"});
  EXPECT_TRUE(std::filesystem::equivalent(result["model"].get<std::string>(), folder / "interrupted.onnx"));
}

TEST_F(Process, AnInterruptedRunReplacesNoFileAndSaysWhereItsOwnAre) {
  const Words outputs{"-o", "m.onnx", "--curve", "c.csv"};
  ASSERT_EQ(shell(fmt::format("\"$DAPSIM\" {} --epochs 1 >/dev/null", fmt::join(small + outputs, " "))), 0);
  const std::string finished = contents(folder / "m.onnx") + contents(folder / "c.csv");
  for (const auto& [signal, status, name] : {std::tuple{"INT", 130, "m.interrupted.onnx"},
                                             {"TERM", 143, "m.interrupted-2.onnx"},
                                             {"HUP", 129, "m.interrupted-3.onnx"}}) {
    EXPECT_EQ(signalled("", small + outputs, signal), status);
    EXPECT_EQ(json::parse(contents(folder / "result.json"))["model"], name);
    EXPECT_EQ(dapsim(small + Words{"--resume", folder / name, "--epochs", "1"}).status, 0);
  }
  EXPECT_TRUE(contents(folder / "m.onnx") + contents(folder / "c.csv") == finished);
  EXPECT_THAT(contents(folder / "c.interrupted.csv"), testing::StartsWith("epoch,"));
}

TEST_F(Process, UnderNohupAHangUpIsIgnored) {
  EXPECT_EQ(signalled("nohup", small, "HUP $!; sleep 0.1; kill -INT"), 130);
}

TEST_F(Process, AKilledRunLeavesACheckpointAndAFinishedOneDoesNot) {
  const Words words = small + Words{"--checkpoint-every", "0.01", "-o", "m.onnx"};
  EXPECT_EQ(signalled("", words, "KILL", "grep -qs 'checkpoint in m.checkpoint.onnx' errors"), 137);
  const std::string left = contents(folder / "m.checkpoint.onnx");
  const json resumed = result_of(small + Words{"--resume", folder / "m.checkpoint.onnx", "--epochs", "1",
                                               "-o", folder / "resumed.onnx"});
  ASSERT_EQ(shell(fmt::format("\"$DAPSIM\" {} --checkpoint-every 0 -o m.onnx --epochs {} >/dev/null 2>errors",
                              fmt::join(small, " "), resumed["total_epochs"].dump())),
            0);
  EXPECT_TRUE(contents(folder / "m.onnx") == contents(folder / "resumed.onnx"));
  EXPECT_THAT(contents(folder / "errors"), HasSubstr("m.checkpoint-2.onnx"));
  EXPECT_FALSE(std::filesystem::exists(folder / "m.checkpoint-2.onnx"));
  EXPECT_TRUE(contents(folder / "m.checkpoint.onnx") == left);
}

}  // namespace
}  // namespace dapsim::test
