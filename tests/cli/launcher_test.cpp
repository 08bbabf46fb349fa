// The variables that launchers and batch systems leave in the environment.
#include "shell.hpp"

namespace dapsim::test {
namespace {

class Launcher : public WithShell {
 protected:
  /// A copy of the program has no MPI module beside it, so nothing can try to reach a launcher.
  Outcome run(const std::string& variables, const std::string& words) const {
    const int status =
        shell(fmt::format("cp \"$DAPSIM\" copy && {} ./copy {} >out 2>errors", variables, words));
    return {status, contents(folder / "out"), contents(folder / "errors")};
  }

  const std::string training = "train --synthetic 40 --net 16:8:10 --epochs 1";
  const std::string slurm = "PMIX_NAMESPACE=slurm.pmix.7.0 PMIX_RANK=0 SLURM_STEP_NUM_TASKS=";
};

TEST_F(Launcher, VariablesThatAreLeftOverChangeNothing) {
  for (const char* variables : {"PMI_SIZE=4", "PMI_SIZE=4 PMI_RANK=1 PMI_FD=77", "PMI_SIZE=many",
                                "PMI_SIZE=", "OMPI_COMM_WORLD_SIZE=4", "SLURM_NTASKS=4 SLURM_PROCID=0"}) {
    for (const std::string& words : {std::string("--help"), std::string("cost --net 4:4"), training})
      EXPECT_EQ(run(variables, words).status, 0) << variables << ' ' << words;
  }
}

TEST_F(Launcher, HelpNeedsNoOtherRanks) {
  for (const char* words : {"--help", "--version", "help train", "train --help", "cost -h"})
    EXPECT_EQ(run(slurm + "4", words).status, 0) << words;
}

TEST_F(Launcher, SeveralTasksThatCannotBeJoinedAreRefusedWithTheWayOut) {
  for (const std::string& variables :
       {slurm + "4", std::string("PMI_SIZE=4 PMI_RANK=0 PMI_CONTROL_PORT=1")}) {
    EXPECT_THAT(run(variables, training).errors,
                AllOf(HasSubstr("4 ranks were started"), HasSubstr("set DAPSIM_ALONE=1")));
    EXPECT_EQ(run("DAPSIM_ALONE=0 " + variables, training).status, 2);
    EXPECT_EQ(run("DAPSIM_ALONE=1 " + variables, training).status, 0);
  }
  EXPECT_EQ(run(slurm + "1", training).status, 0);
}

TEST_F(Launcher, SlurmsCountOfTasksIsNotTakenForAnotherLaunchersRanks) {
  const std::string variables = "SLURM_STEP_NUM_TASKS=1 PMIX_NAMESPACE=prterun-host-9@1 PMIX_RANK=1";
  EXPECT_THAT(run(variables, training).errors, HasSubstr("several ranks were started"));
}

TEST_F(Launcher, OtherCommandsWorkInAShellThatItStarted) {
  EXPECT_EQ(run(slurm + "4 sh -c '\"$@\"; exit $?' sh", "cost --net 4:4").status, 0);
}

TEST_F(Launcher, OpenMpsBindingTakesNoCoresAway) {
  // Opening the pipe waits until the program has started and opened it too.
  ASSERT_EQ(shell("mkfifo rows && { OMP_PROC_BIND=true \"$DAPSIM\" train rows 2>errors & } && exec 3>rows && "
                  "grep Cpus_allowed_list /proc/$!/status >its; exec 3>&-; wait; "
                  "grep Cpus_allowed_list /proc/$$/status >ours"),
            0);
  EXPECT_EQ(contents(folder / "its"), contents(folder / "ours"));
}

}  // namespace
}  // namespace dapsim::test
