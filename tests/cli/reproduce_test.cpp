#include <dapsim/mlp/cost.hpp>
#include <dapsim/simulator/machine_file.hpp>

#include "run.hpp"

namespace dapsim::test {
namespace {

std::map<std::string, json> claims_of(const Words& options = {}) {
  std::map<std::string, json> claims;
  const json result = result_of(Words{"reproduce"} + options);
  for (const json& claim : result["claims"]) claims[claim["id"]] = claim;
  return claims;
}

double cycles_of(const char* net, Fitted fitted) {
  Machine machine = load_machine();
  machine.fitted = fitted;
  return static_cast<double>(price(machine, {}, parse_network(net), {}).ledger.cycles().count());
}

TEST(Reproduce, TheCalibratedTimesAreWithinTwoPercentOfThePostedOnes) {
  auto claims = claims_of();
  EXPECT_NEAR(claims["forward-32:32:10"]["modelled"], 79, 79 * 0.02);
  EXPECT_NEAR(claims["forward-128:64:10"]["modelled"], 305, 305 * 0.02);
  EXPECT_EQ(claims["forward-128:64:10"]["basis"], "fitted");
  EXPECT_THAT(claims["forward-1024:512:32"]["verdict"].get<std::string>(), HasSubstr("cannot hold"));
}

// A net's cycles are linear in the two numbers, so the two posted times give two equations for them.
TEST(Reproduce, TheTwoFittedNumbersFollowFromThePostedTimes) {
  struct Equation {
    double per_factor, per_overhead, wanted;
  };
  const auto equation = [](const char* net, double microseconds) {
    const double base = cycles_of(net, {0, 0});
    return Equation{cycles_of(net, {1, 0}) - base, cycles_of(net, {0, 1}) - base,
                    microseconds * 10 * 1024 - base};
  };
  const Equation a = equation("32:32:10", 79);
  const Equation b = equation("128:64:10", 305);
  const double determinant = a.per_factor * b.per_overhead - a.per_overhead * b.per_factor;
  const Fitted fitted = load_machine().fitted;
  EXPECT_NEAR(fitted.alu_factor, (a.wanted * b.per_overhead - a.per_overhead * b.wanted) / determinant,
              0.0005);
  EXPECT_NEAR(fitted.activation_overhead, (a.per_factor * b.wanted - a.wanted * b.per_factor) / determinant,
              0.5);
}

// Unfitted, at 24 bits: add 123, multiply 112, multiply-add 187, divide 224, floor 99, scale 123,
// compare 55, select 73, sign 52, and 24 for each extraction and broadcast.
TEST(Reproduce, TheUnfittedCyclesAreThoseWorkedByHand) {
  constexpr int step = 4 * 24 + 187;
  constexpr int bias = 2 * 24 + 123;
  constexpr int sigmoid = 2 * (55 + 73) + 112 + 99 + 123 + 4 * 187 + 52 + 123 + 123 + 224 + 10 * 24;
  const auto layer = [&](int inputs, int sheets_of_outputs) {
    return 32.0 * sheets_of_outputs * (24 + inputs * step + bias + sigmoid);
  };
  EXPECT_EQ(cycles_of("32:32:10", {}), layer(32, 1) + layer(32, 1));
  EXPECT_EQ(cycles_of("128:64:10", {}), layer(128, 2) + layer(64, 1));
  EXPECT_EQ(cycles_of("1024:512:32", {}), layer(1024, 16) + layer(512, 1));

  // A row of the inner product: clear, one step, five shifts of 31 hops in all, five adds, and put it away.
  constexpr double row = 24 + (2 * 24 + 187) + 24 * (5 * 2 + 31) + 5 * 123 + 2 * 24;
  auto claims = claims_of();
  EXPECT_DOUBLE_EQ(claims["inner-over-outer-32:32"]["unfitted"], 32 * row / (24 + 32 * step));
  EXPECT_DOUBLE_EQ(claims["forward-32:32:10"]["unfitted"], 2 * layer(32, 1) / 10240);
}

// At 3b, each step's two broadcasts and each bias's one take 24 cycles more, for each of 32 sheets of
// patterns.
TEST(Reproduce, BothPostedTimesFallInsideTheRangeOfTheBroadcast) {
  auto claims = claims_of();
  for (const auto& [net, broadcasts] : {std::pair{"32:32:10", 65 + 65}, {"128:64:10", 2 * 257 + 129}}) {
    const json& claim = claims[std::string("forward-") + net];
    EXPECT_DOUBLE_EQ(claim["range"][0], cycles_of(net, {}) / 10240);
    EXPECT_DOUBLE_EQ(claim["range"][1], (cycles_of(net, {}) + 32 * 24 * broadcasts) / 10240);
    EXPECT_THAT(claim["verdict"].get<std::string>(), HasSubstr("inside the unfitted range"));
  }
  for (const auto& [id, claim] : claims) {
    EXPECT_LE(claim["range"][0], claim["unfitted"]) << id;
    EXPECT_GE(claim["range"][1], claim["unfitted"]) << id;
  }
}

TEST(Reproduce, AMachineFileWithNoRangeGivesEqualEnds) {
  const TempFolder folder;
  for (const auto& [id, claim] :
       claims_of({"--machine", folder.write("m.toml", machine_with("range = [1, 2]", ""))}))
    EXPECT_EQ(claim["range"], json({claim["unfitted"], claim["unfitted"]})) << id;
}

// Only the inner product shifts, and broadcasts weigh more on the outer, so the ends are at mixed corners.
TEST(Reproduce, ARatiosRangeTakesEachCostToTheEndThatSuitsIt) {
  const TempFolder folder;
  auto claims = claims_of(
      {"--machine",
       folder.write("m.toml", machine_with("per_bit_hop = 1", "per_bit_hop = 1\nrange = [0.5, 2]"))});
  const auto ratio = [](double broadcast, double shifts) {
    const double row = 24 + (24 + broadcast + 187) + shifts * 24 * (5 * 2 + 31) + 5 * 123 + 2 * 24;
    return 32 * row / (24 + 32 * (2 * (24 + broadcast) + 187));
  };
  EXPECT_DOUBLE_EQ(claims["inner-over-outer-32:32"]["range"][0], ratio(48, 0.5));
  EXPECT_DOUBLE_EQ(claims["inner-over-outer-32:32"]["range"][1], ratio(24, 2));
}

TEST(Reproduce, TheFirstScreenSaysWhatIsAssumedAndTheCaseNeedsNoModelFirst) {
  const std::string out = dapsim({"reproduce"}).out;
  EXPECT_LT(out.find("The clock and the arithmetic costs are assumed, with the posted figures in view"),
            out.find("32:32:10"));
  EXPECT_LT(out.find("17, 29 and 437"), out.find("MFLOPS"));
  EXPECT_THAT(out, AllOf(HasSubstr("guess"), HasSubstr("backward loop has a slip")));
}

TEST(Reproduce, WhatItSaysOfTheMachineComesFromThatMachine) {
  const json notes = result_of({"reproduce", "--machine", "dap510"})["notes"];
  EXPECT_THAT(notes.dump(), AllOf(HasSubstr("this machine takes 1,461"), testing::Not(HasSubstr("assumed"))));
}

TEST(Reproduce, AVerdictCitesItsClaimAndGoesNoFurtherThanTheEvidence) {
  auto claims = claims_of();
  for (const auto& [id, claim] : claims)
    EXPECT_EQ(claim["quote"].get<std::string>().empty(),
              id.starts_with("best-") || id.starts_with("coprocessor-"))
        << id;
  EXPECT_TRUE(claims["inner-over-outer-32:10"]["published"].is_null());
  EXPECT_EQ(claims["inner-over-outer-largest"]["published"], 5);
  EXPECT_EQ(claims["inner-over-outer-largest"]["range"], claims["inner-over-outer-32:32"]["range"]);
  EXPECT_EQ(claims["transposition-power-of-two"]["verdict"], "not reproduced");
  EXPECT_THAT(claims["backprop-dap610-8-bit"]["verdict"].get<std::string>(), HasSubstr("not a run"));
}

TEST(Reproduce, RunningWithValuesCostsWhatCountingSays) {
  auto claims = claims_of();
  for (const std::string net : {"32:32:10", "128:64:10", "1024:512:32"}) {
    EXPECT_DOUBLE_EQ(claims["forward-" + net]["modelled"],
                     result_of({"cost", "--net", net})["us_per_pattern"]);
  }
}

TEST(Reproduce, TheBestScheduleGivesTheSameBitsSoonerAndRespectsItsBound) {
  auto claims = claims_of();
  for (const std::string net : {"32:32:10", "128:64:10", "1024:512:32"}) {
    const json& best = claims["best-" + net];
    EXPECT_EQ(best["largest_difference"], 0);
    EXPECT_EQ(best["basis"], "not historical");
    EXPECT_DOUBLE_EQ(best["ratio"],
                     claims["forward-" + net]["modelled"].get<double>() / best["modelled"].get<double>());
    EXPECT_GT(best["ratio"], 1.45);
    EXPECT_LT(best["bound"], best["modelled"]);
  }
}

TEST(Reproduce, ACountedClaimHasOneResultAndNoCalibratedOne) {
  EXPECT_THAT(dapsim({"reproduce"}).out, AllOf(testing::ContainsRegex("published +counted +verdict"),
                                               testing::ContainsRegex("16 cycles +18 cycles +12% over")));
}

TEST(Reproduce, AMachineWithNoFittedNumbersClaimsNoCalibration) {
  const json result = result_of({"reproduce", "--machine", "dap510"});
  EXPECT_EQ(result["claims"][0]["basis"], "independent");
  EXPECT_THAT(result["notes"][0].get<std::string>(), HasSubstr("no fitted numbers"));
}

// Two layers make five products. At 8 bits a step is 32 cycles on the buses and 162 to multiply and
// accumulate.
TEST(Reproduce, TheFixedPointRatesFollowFromTheCountedCosts) {
  auto claims = claims_of();
  EXPECT_NEAR(claims["backprop-dap610-8-bit"]["modelled"], 4096 * 10 / (2.5 * (32 + 162)), 0.1);
  EXPECT_DOUBLE_EQ(claims["backprop-dap510-16-bit"]["modelled"],
                   claims["backprop-dap610-16-bit"]["modelled"].get<double>() / 4);
  EXPECT_EQ(claims["fixed-multiply-accumulate-16-bit"]["published"], 512);
  EXPECT_DOUBLE_EQ(claims["coprocessor-gain-32:32:10"]["modelled"],
                   result_of({"cost", "--net", "32:32:10", "--machine", "dap510"})["cycles"].get<double>() /
                       cycles_of("32:32:10", load_machine().fitted));
}

TEST(Reproduce, HalvingTheClockDoublesEveryTimeAndNoRatio) {
  const TempFolder folder;
  auto slow = claims_of({"--machine", folder.write("slow.toml", machine_with("mhz = 10", "mhz = 5"))});
  for (const auto& [id, claim] : claims_of()) {
    const double factor = claim["unit"] == "µs" ? 2 : 1;
    for (const char* column : {"unfitted", "modelled"})
      EXPECT_DOUBLE_EQ(slow[id][column], factor * claim[column].get<double>()) << id;
  }
}

TEST(Reproduce, EachResultLiesWithinItsSensitivityRange) {
  auto claims = claims_of({"--sensitivity"});
  for (const auto& [id, claim] : claims) {
    if (claim["basis"] == "counted") continue;  // from microcode, with no assumed cost
    EXPECT_LE(claim["sensitivity"]["low"], claim["modelled"]) << id;
    EXPECT_GE(claim["sensitivity"]["high"], claim["modelled"]) << id;
  }
  const json& first = claims["forward-32:32:10"];
  EXPECT_NEAR(first["sensitivity"]["high"], 1.25 * first["modelled"].get<double>(), 1e-9);
  EXPECT_EQ(claims["inner-over-outer-32:32"]["sensitivity"]["unfitted_low"],
            claims["inner-over-outer-32:32"]["range"][0]);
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
