// What goes into a report. tests/browser checks what a reader sees of it.
#include "run.hpp"

namespace dapsim::test {
namespace {

TEST(Report, HoldsTheSeriesThatItsPlotsNeed) {
  const TempFolder folder;
  const std::vector<std::pair<Words, std::string>> jobs{
      {{"reproduce"}, "ratio_grid"},
      {{"cost", "--net", "8:4"}, "by_batch"},
      {{"sweep", "--shape", "4x4..8x4"}, "points"},
      {{"train", "--synthetic", "50", "--epochs", "3", "--validation", "0.2"}, "curves"}};
  for (const auto& [job, series] : jobs) {
    const Outcome outcome = dapsim(job + Words{"--report", folder / "report.html"});
    if (outcome.errors.find("Vega") != std::string::npos) GTEST_SKIP() << outcome.errors;
    ASSERT_EQ(outcome.status, 0) << outcome.errors;
    EXPECT_NE(contents(folder / "report.html").find("\"" + series + "\":[{"), std::string::npos) << series;
  }
}

}  // namespace
}  // namespace dapsim::test
