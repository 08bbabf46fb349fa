// That the options reach the claims. tests/study checks the figures.
#include "run.hpp"

namespace dapsim::test {
namespace {

std::map<std::string, json> claims_of(const Words& options = {}) {
  std::map<std::string, json> claims;
  const json result = result_of(Words{"reproduce"} + options);
  for (const json& claim : result["claims"]) claims[claim["id"]] = claim;
  return claims;
}

TEST(Reproduce, TheMachineAndTheSensitivityAreThoseAskedFor) {
  auto claims = claims_of({"--machine", "dap510", "--sensitivity"});
  EXPECT_DOUBLE_EQ(claims["forward-32:32:10"]["modelled"],
                   result_of({"cost", "--net", "32:32:10", "--machine", "dap510"})["us_per_pattern"]);
  EXPECT_TRUE(claims["forward-32:32:10"].contains("sensitivity"));
}

TEST(Reproduce, TheTrainingClaimsRunOnTheUsersData) {
  const TempFolder folder;
  std::string rows;
  for (int i = 0; i < 64; ++i)
    rows += std::to_string(i % 8) + "," + std::to_string(i / 8) +
            ((i / 2 + i / 16) % 2 == 0 ? ",black\n" : ",white\n");
  auto claims = claims_of({"--data", folder.write("chequers.csv", rows)});
  EXPECT_EQ(claims["cg-iterations"]["published"], 30);
  EXPECT_GT(claims["cg-iterations"]["modelled"], 1);
  EXPECT_GT(claims["time-on-line-backprop"]["modelled"], 0);
  EXPECT_THAT(claims["cg-machine-time"]["quote"].get<std::string>(),
              HasSubstr("undeniably the way to do it"));
  for (const char* id : {"cg-iterations", "cg-machine-time", "time-batch-backprop"}) {
    EXPECT_EQ(claims[id]["seeds"], 9);
    EXPECT_LT(claims[id]["range"][0], claims[id]["unfitted"]) << id;
    EXPECT_GT(claims[id]["range"][1], claims[id]["unfitted"]) << id;
  }
}

}  // namespace
}  // namespace dapsim::test
