#include <gmock/gmock.h>
#include <nlohmann/json.hpp>

#include <dapsim/simulator/base/error.hpp>
#include <dapsim/study/sweep.hpp>

namespace dapsim::test {
namespace {

TEST(Sweeps, DoublingTheBusesDoublesTheirShareAndNoOther) {
  const Json points = as_json(run_sweep({.shape = "40x40x40", .costs = {"buses=1,2"}}))["points"];
  EXPECT_EQ(points[1]["by_cause"]["broadcast"], 2 * points[0]["by_cause"]["broadcast"].get<int>());
  EXPECT_EQ(points[1]["by_cause"]["arithmetic"], points[0]["by_cause"]["arithmetic"]);
}

// A sheet of the outer product is 24 + 32·266 cycles, and a row of the inner product is 1,844.
TEST(Sweeps, FindWhereTheOuterProductOvertakesTheInner) {
  const Json found =
      as_json(run_sweep({.shape = "1..32+1x32x32", .kernels = "outer,inner,auto"}))["crossovers"];
  ASSERT_EQ(found.size(), 1);
  EXPECT_EQ(found[0]["to"], "outer");
  EXPECT_EQ(found[0]["below"]["m"], 4);
  EXPECT_EQ(found[0]["above"]["m"], 5);
}

TEST(Sweeps, ABatchOfOneCostsTheSameByEveryKernelAndTheTextSaysWhy) {
  const auto names_the_kernel = testing::HasSubstr(std::string(name_of(Kernel::matrix_vector)));
  const Sweep lone = run_sweep({.nets = {"32:10"}, .batch = "1,2", .kernels = "outer,inner"});
  EXPECT_EQ(lone.point(0, 0).cycles, lone.point(0, 1).cycles);
  EXPECT_NE(lone.point(1, 0).cycles, lone.point(1, 1).cycles);
  EXPECT_THAT(as_text(lone), names_the_kernel);
  EXPECT_THAT(as_text(run_sweep({.nets = {"32:10"}, .batch = "2"})), testing::Not(names_the_kernel));
}

TEST(Sweeps, AutoIsNoRivalSoTheTextOffersKernelsThatAre) {
  const Sweep with_auto = run_sweep({.shape = "1..32x32x32", .kernels = "inner,auto"});
  EXPECT_TRUE(with_auto.crossovers().empty());
  EXPECT_THAT(as_text(with_auto), testing::HasSubstr("--kernel"));
  EXPECT_THAT(as_text(run_sweep({.shape = "32x32x32", .kernels = "inner,outer"})),
              testing::Not(testing::HasSubstr("--kernel")));
}

TEST(Sweeps, NeedAShapeOrNetsButNotBoth) {
  EXPECT_THROW(run_sweep({}), InputError);
  EXPECT_THROW(run_sweep({.shape = "2x2x2", .nets = {"2:2"}}), InputError);
}

}  // namespace
}  // namespace dapsim::test
