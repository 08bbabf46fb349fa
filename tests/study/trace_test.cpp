// Traces, through the library.
#include <gtest/gtest.h>

#include <dapsim/simulator/machine_file.hpp>
#include <dapsim/study/trace.hpp>

namespace dapsim::test {
namespace {

TraceOutcome traced(const TraceRequest& request) {
  Machine machine = load_machine();
  machine.side = default_traced_side;
  return run_trace(machine, {.engine = default_traced_engine}, request);
}

TEST(TraceCall, ARaceOfNothingInParticularIsOuterAgainstInnerOnTheWholeGrid) {
  const TraceOutcome outcome = traced({.race = true});
  EXPECT_EQ(outcome.title, "A (4×4) times B (4×4)");
  ASSERT_EQ(outcome.traces.size(), 2);
  EXPECT_EQ(outcome.traces[0].name, "outer");
  EXPECT_EQ(outcome.traces[1].name, "inner");
}

TEST(TraceCall, ASubjectThatDoesNotSuitTheKernelIsRefused) {
  EXPECT_THROW(traced({.shape = {2, 2}}), InputError);
  EXPECT_THROW(traced({.shape = {2, 0, 2}}), InputError);
  EXPECT_THROW(traced({.kernels = {"doubling"}, .shape = {2, 2, 2}}), InputError);
  EXPECT_THROW(traced({.shape = {2, 2, 2}, .net = "2:2"}), InputError);
  EXPECT_THROW(traced({.net = "2:2", .batch = 0}), InputError);
}

TEST(TraceCall, MicrocodeAddsTheOperandsThatItIsGiven) {
  EXPECT_EQ(run_trace({.operands = {{1.5, 2}}}).trace.pes.at(0).result, 3.5);
}

}  // namespace
}  // namespace dapsim::test
