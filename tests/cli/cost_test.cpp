#include <dapsim/simulator/machine/primitive.hpp>

#include "run.hpp"

namespace dapsim::test {
namespace {

TEST(Cost, OnePatternReportsOnlyItsUsefulWork) {
  struct Case {
    const char* net;
    int useful;
    int sheets;
  };
  for (const Case c : {Case{"32:32", 1024, 1}, {"32:10", 320, 1}, {"33:32", 1056, 2}, {"33:33", 1089, 4}}) {
    const json result = result_of({"cost", "--net", c.net, "--batch", "1"});
    EXPECT_EQ(result["kernel"], "matrix-vector");
    EXPECT_EQ(result["multiply_adds"], c.useful);
    EXPECT_DOUBLE_EQ(result["utilisation"], c.useful / (1024.0 * c.sheets));
  }
}

TEST(Cost, ThePartsAddUpToTheTotal) {
  for (const char* pass : {"forward", "train"}) {
    for (const char* batch : {"1", "31", "33", "1000", "3000000"}) {
      const json result = result_of({"cost", "--net", "33:31:1:32", "--pass", pass, "--batch", batch});
      EXPECT_EQ(total_cycles(result["by_primitive"]), result["cycles"]);
      EXPECT_EQ(total_cycles(result["by_layer"]), result["cycles"]);
    }
  }
}

TEST(Cost, ATrainingStepHasThreeProductsALayerButNoneIntoTheInputs) {
  EXPECT_EQ(result_of({"cost", "--net", "7:5:3", "--pass", "train", "--batch", "100"})["multiply_adds"],
            100 * (2 * 35 + 3 * 15));
}

TEST(Cost, PatternsThatDoNotFitAreChargedAsTransfers) {
  EXPECT_FALSE(result_of({"cost", "--net", "32:10"})["by_primitive"].contains("transfer"));
  const json result = result_of({"cost", "--net", "32:10", "--batch", "1000000"});
  EXPECT_GT(result["by_primitive"]["transfer"]["count"], 0);
  EXPECT_LE(result["memory_bits_per_pe"], 1 << 20);
}

TEST(Cost, ANetworkThatDoesNotFitIsPricedAndSaysSo) {
  const Words words{"cost", "--net", "1000000:1000000:10"};
  EXPECT_EQ(result_of(words)["fits"], false);
  EXPECT_EQ(result_of(words)["multiply_adds"], 1024 * 1'000'010'000'000ULL);
  EXPECT_THAT(dapsim(words).out, HasSubstr("does not fit"));
}

TEST(Cost, TheBillMultipliesOutAndEachCostHasAnOrigin) {
  const json result = result_of({"cost", "--net", "33:31:7", "--pass", "train", "--explain", "--bits", "16"});
  for (const json& line : result["by_primitive"]) {
    // A line is shown in whole cycles.
    EXPECT_LT(
        std::abs(line["count"].get<double>() * line["cost"].get<double>() - line["cycles"].get<double>()), 1);
    EXPECT_THAT(line["origin"].get<std::string>(),
                testing::ContainsRegex("published|derived|assumed|fitted"));
  }
  EXPECT_EQ(result["by_primitive"]["broadcast"]["cost"], 16);
  EXPECT_DOUBLE_EQ(result["by_primitive"]["multiply_add"]["cost"], 64 + 0.818 * 54);
}

TEST(Cost, OnlyTheMicrocodesOwnWordLengthIsCalledCounted) {
  const Words words{"cost", "--net", "4:4", "--explain", "--machine", "dap510"};
  EXPECT_THAT(dapsim(words).out, AllOf(HasSubstr("Counted"), testing::Not(HasSubstr("Estimated"))));
  for (const Words& other : {Words{"--bits", "16"}, Words{"--format", "float32"}})
    EXPECT_THAT(dapsim(words + other).out, AllOf(HasSubstr("Estimated"), testing::Not(HasSubstr("Counted"))));
}

TEST(Cost, CostsUnderHalfACycleAreCarriedAndTheirPartsStillAddUp) {
  const TempFolder folder;
  std::string text =
      "version = 1\nname = 'quick'\ngrid = {side = 32, origin = 'assumed'}\n"
      "clock = {mhz = 1, origin = 'assumed'}\nalu = {bits = 8, origin = 'assumed'}\n"
      "memory = {bits_per_pe = 100000, origin = 'assumed'}\n";
  for (const std::string_view name : names<Primitive>) {
    if (name != "activation_overhead")
      text += "costs." + std::string(name) + ".array = {fixed = 0.3, origin = 'assumed'}\n";
  }
  const Words machine{"--machine", folder.write("quick.toml", text)};
  // One zero and 32 steps of five primitives come to 48.3.
  EXPECT_EQ(result_of(Words{"matmul", "--shape", "32x32x32"} + machine)["cycles"], 48);
  const json trace = result_of(Words{"trace", "--grid", "32"} + machine);
  EXPECT_EQ(total_cycles(trace["runs"][0]["steps"]), 48);
  EXPECT_EQ(total_cycles(trace["by_primitive"]), 48);

  const auto by_cause = [](const json& part) {
    std::uint64_t sum = 0;
    for (const json& cycles : part["by_cause"]) sum += cycles.get<std::uint64_t>();
    return sum;
  };
  const json net =
      result_of(Words{"cost", "--net", "33:31:1:32", "--pass", "train", "--batch", "31"} + machine);
  EXPECT_EQ(total_cycles(net["by_primitive"]), net["cycles"]);
  EXPECT_EQ(total_cycles(net["by_layer"]), net["cycles"]);
  EXPECT_EQ(by_cause(net), net["cycles"]);
  for (const json& layer : net["by_layer"]) EXPECT_EQ(by_cause(layer), layer["cycles"]);
  const json sweep =
      result_of(Words{"sweep", "--net", "33:31:1", "--batch", "1..64", "--kernel", "all"} + machine);
  for (const json& point : sweep["points"]) EXPECT_EQ(by_cause(point), point["cycles"]);
}

TEST(Cost, ALayerOfTenWastesTwentyTwoRowsOfThirtyTwo) {
  const TempFolder folder;
  const Words whole_costs{"--machine",
                          folder.write("m.toml", machine_with("alu_factor = 0.818", "alu_factor = 1"))};
  const json full = result_of(Words{"cost", "--net", "32:32"} + whole_costs);
  const json narrow = result_of(Words{"cost", "--net", "32:10"} + whole_costs);
  EXPECT_EQ(full["padding_share"], 0);
  EXPECT_DOUBLE_EQ(narrow["padding_share"], 22.0 / 32);
  // With no padding, all that keeps the grid from 1,024 times one PE is communication.
  EXPECT_DOUBLE_EQ(full["efficiency"],
                   full["by_cause"]["arithmetic"].get<double>() / full["cycles"].get<double>());
  EXPECT_DOUBLE_EQ(narrow["speed_up"], full["speed_up"].get<double>() * 10 / 32);
}

TEST(Cost, ALayerListPastFourBillionMultiplyAddsIsCountedExactly) {
  const TempFolder folder;
  const json result =
      result_of({"cost", "--topology", folder.write("t.csv", "Conv52,1080,1920,3,3,32,8,1,\n")});
  EXPECT_EQ(result["multiply_adds"], 4'763'759'616);
  EXPECT_EQ(total_cycles(result["by_layer"]), result["cycles"]);
}

TEST(Cost, ADepthwiseLayerCostsWhatItsChannelsDoOneByOne) {
  const TempFolder folder;
  const Words whole_costs{"cost", "--machine", "dap510", "--topology"};
  const json all = result_of(whole_costs + Words{folder.write("all.csv", "c_DP,11,11,3,3,4,8,2\n")});
  const json one = result_of(whole_costs + Words{folder.write("one.csv", "c,11,11,3,3,1,8,2\n")});
  EXPECT_EQ(all["multiply_adds"], 7'200);
  EXPECT_EQ(all["cycles"], 4 * one["cycles"].get<std::uint64_t>());
  EXPECT_EQ(total_cycles(all["by_layer"]), all["cycles"]);
}

TEST(Cost, AModelCostsWhatItsLayersDo) {
  const TempFolder folder;
  const std::string model = folder / "m.onnx";
  result_of({"train", "--synthetic", "50", "--net", "9:5:10", "--activation", "tanh", "--epochs", "1", "-o",
             model});
  EXPECT_EQ(result_of({"cost", "--model", model})["cycles"],
            result_of({"cost", "--net", "9:5:10", "--activation", "tanh", "--output-activation",
                       "softmax"})["cycles"]);
}

}  // namespace
}  // namespace dapsim::test
