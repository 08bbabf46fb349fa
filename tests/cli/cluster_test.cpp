// Training under mpirun, through shared memory on this machine.
#include "shell.hpp"

namespace dapsim::test {
namespace {

constexpr int timed_out = 124;
/// Open MPI leaks from plug-ins that it has unloaded, which no suppression can name.
const std::string mpirun =
    "ASAN_OPTIONS=detect_leaks=0 timeout -k 5 60 mpirun --allow-run-as-root --oversubscribe --host localhost "
    "--mca pml ob1 "
    "--mca btl self,vader --mca oob_tcp_if_include lo --mca mpi_yield_when_idle 1 ";
/// After a failure, mpirun would give the ranks a second's grace, twice.
const std::string hasty = "--mca odls_base_sigkill_timeout 0 ";
const std::string digits = "train --synthetic 600 --net 16:8:10 --threads 1 ";

std::string ranks(int count, const std::string& words) {
  return fmt::format("-n {} \"$DAPSIM\" {} ", count, words);
}

class Cluster : public WithShell {
 protected:
  void SetUp() override {
    if (DAPSIM_HAS_MPI == 0 || shell("mpirun --version 2>&1 | grep -q 'Open MPI'") != 0)
      GTEST_SKIP() << "this needs Open MPI's mpirun, and a build that found MPI";
  }

  Outcome outcome_of(const std::string& command) const {
    const int status = shell(fmt::format("{{ {}; }} </dev/null >out 2>errors", command));
    return {status, contents(folder / "out"), contents(folder / "errors")};
  }

  /// All that a run leaves which must not depend on the host. With no ranks, it runs without mpirun.
  std::array<std::string, 3> traces_of(int count, const std::string& words) const {
    const std::string all = words + " --json -o m.onnx --curve curve.csv";
    const Outcome outcome = outcome_of(count == 0 ? "\"$DAPSIM\" " + all : mpirun + ranks(count, all));
    if (outcome.status != 0) throw std::runtime_error(outcome.errors);
    json result = json::parse(outcome.out);
    EXPECT_EQ(result.value("/cluster/ranks"_json_pointer, 1), std::max(count, 1));
    result.erase("cluster");
    result.erase("host_seconds");
    return {result.dump(1), contents(folder / "curve.csv"), contents(folder / "m.onnx")};
  }

  void expect_no_difference(std::initializer_list<int> counts, const std::string& words) const {
    const auto [result, curve, model] = traces_of(0, words);
    for (const int count : counts) {
      SCOPED_TRACE(fmt::format("{} ranks: {}", count, words));
      const auto traces = traces_of(count, words);
      EXPECT_EQ(traces[0], result);
      EXPECT_EQ(traces[1], curve);
      EXPECT_TRUE(traces[2] == model);
    }
  }

  void expect_failure(const std::string& job, int status, const std::string& message) const {
    const Outcome outcome = outcome_of(mpirun + hasty + job);
    EXPECT_EQ(outcome.status, status);
    EXPECT_EQ(outcome.out, "");
    EXPECT_THAT(outcome.errors, HasSubstr(message));
    EXPECT_EQ(outcome.errors.find("dapsim: "), outcome.errors.rfind("dapsim: ")) << outcome.errors;
  }

  /// Starts a long run on two ranks, and signals rank 1 once it catches SIGTERM (bit 14 of SigCgt).
  Outcome signal_rank_1(const std::string& signal) const {
    return outcome_of(fmt::format(
        "{{ {0}{1} : -n 1 sh -c 'echo $$ >pid; exec \"$0\" \"$@\"' \"$DAPSIM\" {2} & }}; "
        "for try in $(seq 3000); do sleep 0.01; "
        "test -s pid && grep -qs '^SigCgt:.*[4567cdef]...$' /proc/$(cat pid)/status && break; done; "
        "sleep 0.1; kill -{3} $(cat pid); wait $!",
        mpirun + hasty, ranks(1, endless), endless, signal));
  }

  const std::string endless = digits + "--optimizer rprop --epochs 10000000 --json -o m.onnx";
};

TEST_F(Cluster, ADenseNetHasTheSameModelCyclesAndCurveOnOneTwoAndThreeRanks) {
  for (const std::string format : {"real24", "float32"}) {
    expect_no_difference({1, 2, 3},
                         "train --synthetic 3400 --net 16:8:10 --epochs 4 --validation 0.2 --patience 2 "
                         "--batch all --threads 2 --format " +
                             format);
  }
}

TEST_F(Cluster, AConvolutionalNetHasTheSameModelCyclesAndCurveOnOneTwoAndThreeRanks) {
  for (const std::string format : {"real24", "float32"}) {
    expect_no_difference({1, 2, 3},
                         "train --synthetic 1100 --net 8x8:conv4k3p1:maxpool2:dropout0.2:10 --crop 1 "
                         "--flip --optimizer rprop --epochs 2 --format " +
                             format);
  }
}

TEST_F(Cluster, RanksWithNoBlocksChangeNothing) {
  expect_no_difference({3}, "train --synthetic 300 --net 16:8:10 --epochs 3 --batch all --validation 0.1");
}

TEST_F(Cluster, TheStepEngineChargesEachRankForEveryBlock) {
  expect_no_difference({2}, digits + "--epochs 1 --optimizer backprop --batch all --engine step");
}

TEST_F(Cluster, AResumedRunIsTheSameOnSeveralRanks) {
  ASSERT_EQ(
      outcome_of("\"$DAPSIM\" " + digits + "--epochs 2 --optimizer adam --batch all -o first.onnx").status,
      0);
  expect_no_difference({2}, digits + "--epochs 2 --resume first.onnx");
}

TEST_F(Cluster, RestartsSpreadOverRanksAndKeepTheSameBest) {
  expect_no_difference({2, 3}, digits + "--batch 32 --epochs 3 --patience 2 --restarts 5");
  expect_no_difference({3}, digits + "--epochs 3 --restarts 2");
}

TEST_F(Cluster, TheDefaultBatchesRunOnOneRankAndSayHowToUseTheRest) {
  const auto traces = traces_of(2, digits + "--epochs 2");
  EXPECT_THAT(traces[0], AllOf(HasSubstr("rank 0 did all the work"), HasSubstr("--batch all")));
  EXPECT_TRUE(traces[2] == traces_of(0, digits + "--epochs 2")[2]);
}

TEST_F(Cluster, OneSemiBatchRunIsRefusedWithTheReason) {
  expect_failure(ranks(2, digits + "--batch 32"), 2, "each step needs the one before");
}

TEST_F(Cluster, ACommandThatCannotDivideItsWorkIsRefused) {
  expect_failure(ranks(2, "cost --net 4:4"), 2, "the same work on each of the 2 ranks");
}

TEST_F(Cluster, AProgramWithoutItsModuleSaysWhatToInstall) {
  ASSERT_EQ(shell("cp \"$DAPSIM\" alone"), 0);
  expect_failure("-n 2 ./alone " + digits, 2, "Install libopenmpi-dev");
}

/// Leaves only the variables that every PMIx launcher sets, as prterun and srun --mpi=pmix do.
const std::string only_pmix = "env -u OMPI_COMM_WORLD_SIZE -u OMPI_COMM_WORLD_RANK ";

TEST_F(Cluster, ALauncherThatDoesNotSayHowManyItStartedStillMakesOneJob) {
  for (const int count : {1, 2}) {
    const Outcome outcome = outcome_of(fmt::format("{}-n {} {}\"$DAPSIM\" {}--epochs 1 --batch all --json",
                                                   mpirun, count, only_pmix, digits));
    ASSERT_EQ(outcome.status, 0) << outcome.errors;
    EXPECT_EQ(json::parse(outcome.out).value("/cluster/ranks"_json_pointer, 1), count);
  }
}

TEST_F(Cluster, AScriptMayRunOtherCommandsBeforeItTrains) {
  folder.write("job.sh",
               R"(set -e; "$1" cost --net 4:4 >&2; "$1" )" + digits + "--epochs 1 --batch all --json; true");
  const Outcome outcome = outcome_of(mpirun + "-n 2 sh job.sh \"$DAPSIM\"");
  ASSERT_EQ(outcome.status, 0) << outcome.errors;
  EXPECT_EQ(json::parse(outcome.out)["cluster"]["ranks"], 2);
}

TEST_F(Cluster, SeparateRunsAreRefusedWithTheWayToAllowThem) {
  const std::string job = ranks(1, digits + "--epochs 1 --seed 1 -o a.onnx") + ": " +
                          ranks(1, digits + "--epochs 1 --seed 2 -o b.onnx");
  expect_failure(job, 2, "set DAPSIM_ALONE=1");
  ASSERT_EQ(outcome_of("DAPSIM_ALONE=1 " + mpirun + job).status, 0);
  EXPECT_TRUE(contents(folder / "b.onnx") == traces_of(0, digits + "--epochs 1 --seed 2")[2]);
  EXPECT_TRUE(contents(folder / "a.onnx") == traces_of(0, digits + "--epochs 1 --seed 1")[2]);
}

TEST_F(Cluster, RanksOnOneComputerTakeADeviceEach) {
  const std::string two = "POCL_DEVICES='basic pthread' ";
  if (shell(two + "\"$DAPSIM\" devices --json >devices") != 0) GTEST_SKIP() << "this needs OpenCL";
  const json devices = json::parse(contents(folder / "devices"))["devices"];
  if (devices.size() != 2 || devices[0]["platform"] != devices[1]["platform"])
    GTEST_SKIP() << "this needs PoCL, and no other driver";
  // A rank names its device when a kernel fails to build there.
  const std::string words = "train --synthetic 40 --net 16:8:10 --epochs 1 --restarts 2 --engine gpu";
  expect_failure(
      fmt::format(
          R"(-n 1 env {0}"$DAPSIM" {1} : -n 1 env {0}POCL_EXTRA_BUILD_FLAGS=-Dfinite=1 "$DAPSIM" {1})", two,
          words),
      1, "a kernel did not build for " + devices[1]["name"].get<std::string>());
}

TEST_F(Cluster, ABadFileOnOneRankEndsTheJob) {
  folder.write("good.csv", "1,2,a\n3,4,b\n5,6,a\n");
  folder.write("bad.csv", "1,2,a\n3,4,b\n5,a\n");
  expect_failure(ranks(1, "train good.csv") + ": " + ranks(1, "train bad.csv"), 2, "rank 1: bad.csv:3");
}

TEST_F(Cluster, RanksThatReadDifferentPatternsAreRefused) {
  folder.write("one.csv", "1,2,a\n3,4,b\n5,6,a\n");
  folder.write("other.csv", "1,2,a\n3,4,b\n5,7,a\n");
  expect_failure(ranks(1, "train one.csv") + ": " + ranks(1, "train other.csv"), 2, "patterns differ");
}

TEST_F(Cluster, DivergenceEndsTheJobAndLeavesTheOldModel) {
  folder.write("m.onnx", "precious");
  // Rank 1 has no block, so only rank 0 overflows.
  expect_failure(ranks(2,
                       "train --synthetic 100 --net 16:8:10 --output-activation linear --batch all "
                       "--learning-rate 1e30 -o m.onnx"),
                 1, "diverged in epoch");
  EXPECT_EQ(contents(folder / "m.onnx"), "precious");
}

TEST_F(Cluster, AKilledRankEndsTheJobAndLeavesTheOldModel) {
  folder.write("m.onnx", "precious");
  const Outcome outcome = signal_rank_1("KILL");
  EXPECT_THAT(outcome.status, AllOf(testing::Ne(0), testing::Ne(timed_out)));
  EXPECT_THAT(outcome.errors, HasSubstr("rank 1"));
  EXPECT_EQ(contents(folder / "m.onnx"), "precious");
}

TEST_F(Cluster, AnInterruptOnOneRankStopsAllAtTheSameStep) {
  const Outcome outcome = signal_rank_1("TERM");
  ASSERT_EQ(outcome.status, 143) << outcome.errors;
  const json result = json::parse(outcome.out);
  EXPECT_EQ(result["ending"], "interrupted");
  const std::string model = contents(folder / "m.onnx");
  EXPECT_TRUE(traces_of(0, digits + "--optimizer rprop --epochs " + result["epochs"].dump())[2] == model);
}

}  // namespace
}  // namespace dapsim::test
