#include "run.hpp"

namespace dapsim::test {
namespace {

json values_of(const std::string& list) {
  return result_of({"sweep", "--net", "2:2", "--batch", list})["axes"].back()["values"];
}

TEST(Sweep, ReadsListsAndRanges) {
  EXPECT_EQ(values_of("12,3,3"), json({3, 12}));
  EXPECT_EQ(values_of("1..10"), json({1, 2, 4, 8}));
  EXPECT_EQ(values_of("16..26+5,100..10000*10"), json({16, 21, 26, 100, 1000, 10000}));
  for (const char* bad : {"8..1", "1..8+0", "0..8", "1.5", "1..", "x", "1..9000000+1"}) {
    EXPECT_THAT(refusal_of({"sweep", "--net", "2:2", "--batch", bad}), HasSubstr("--batch")) << bad;
  }
  EXPECT_THAT(refusal_of({"sweep", "--shape", "1..999+1x1..999+1x1..999+1"}), HasSubstr("points"));
}

TEST(Sweep, EveryPointIsWhatCostWouldSay) {
  const json sweep = result_of({"sweep", "--net", "9:5,40:3", "--batch", "1,70", "--grid", "4,8", "--bits",
                                "16,24", "--kernel", "all", "--pass", "train"});
  ASSERT_EQ(sweep["points"].size(), 2 * 2 * 2 * 2 * 6);
  for (const json& p : sweep["points"]) {
    const json cost = result_of({"cost", "--net", std::string("9:").append(p["layer_1"].dump()).append(":3"),
                                 "--batch", p["batch"].dump(), "--grid", p["grid"].dump(), "--bits",
                                 p["bits"].dump(), "--kernel", p["kernel"], "--pass", "train"});
    EXPECT_EQ(p["by_cause"], cost["by_cause"]);
  }
}

TEST(Sweep, AListMayStandForAConvolutionsFilters) {
  const json points = result_of({"sweep", "--net", "8x8:conv4..16k3p1:10"})["points"];
  ASSERT_EQ(points.size(), 3);
  EXPECT_EQ(points[1]["cycles"], result_of({"cost", "--net", "8x8:conv8k3p1:10"})["cycles"]);
}

TEST(Sweep, RefusesTwoAxesOfOneName) {
  EXPECT_THAT(refusal_of({"sweep", "--net", "2:2", "--cost", "buses=1,2", "--cost", "buses=3"}),
              HasSubstr("given twice"));
}

TEST(Sweep, StepsThroughFractionsOfAnySize) {
  const auto factors = [](const char* cost) {
    return result_of({"sweep", "--net", "2:2", "--cost", cost})["axes"][1]["values"];
  };
  EXPECT_EQ(factors("add=0.1..0.3+0.1"), json({0.1, 0.2, 0.3}));
  EXPECT_EQ(factors("add=1e-320..3e-320").size(), 2);
}

TEST(Sweep, WritesARowForEachPoint) {
  const TempFolder folder;
  result_of({"sweep", "--shape", "2,3x2x2", "--kernel", "outer,inner", "-o", folder / "s.CSV"});
  const std::string csv = contents(folder / "s.CSV");
  EXPECT_THAT(csv, testing::ContainsRegex("^machine,m,k,n,kernel,cycles,[^\n]*\ndap510c,2,2,2,outer,557,"));
  EXPECT_EQ(std::ranges::count(csv, '\n'), 5);
}

}  // namespace
}  // namespace dapsim::test
