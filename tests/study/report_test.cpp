#include <gmock/gmock.h>
#include <nlohmann/json.hpp>

#include <dapsim/simulator/base/error.hpp>
#include <dapsim/study/report.hpp>

namespace dapsim::test {
namespace {

TEST(ReportPages, HoldTheirResultAndNoTextCanEndTheirScript) {
  try {
    require_vega();
  } catch (const InputError& error) {
    GTEST_SKIP() << error.what();
  }
  const std::string page = report_page({"cost"}, {{"cycles", 1234}}, "</script>stray");
  EXPECT_THAT(page, testing::HasSubstr(R"("result":{"cycles":1234})"));
  EXPECT_THAT(page, testing::HasSubstr("stray"));
  EXPECT_THAT(page, testing::Not(testing::HasSubstr("</script>stray")));
}

}  // namespace
}  // namespace dapsim::test
