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

  /// The signal is sent once the program has said that it catches it (bit 1 of SigCgt).
  json interrupted(const std::string& working_folder, const Words& train) const {
    EXPECT_EQ(shell(fmt::format("{{ TMPDIR=$PWD env -C {} --default-signal=INT \"$DAPSIM\" {} --epochs "
                                "100000 --json >result.json & }} && "
                                "for try in $(seq 1000); do sleep 0.01; "
                                "grep -q '^SigCgt:.*[2367abef]$' /proc/$!/status && grep -qx dapsim "
                                "/proc/$!/comm && break; done; "
                                "sleep 0.03; kill -INT $!; wait $!",
                                working_folder, fmt::join(train, " "))),
              0);
    return json::parse(contents(folder / "result.json"));
  }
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

}  // namespace
}  // namespace dapsim::test
