#include "run.hpp"

namespace dapsim::test {
namespace {

TEST(Arguments, AMistakeIsNamed) {
  EXPECT_THAT(refusal_of({}), HasSubstr("no command"));
  EXPECT_THAT(refusal_of({"price"}), HasSubstr("'price'"));
  EXPECT_THAT(refusal_of({"cost"}), HasSubstr("--net"));
  const Words cost{"cost", "--net", "4:4"};
  EXPECT_THAT(refusal_of(cost + Words{"--bach", "4"}), HasSubstr("--bach"));
  EXPECT_THAT(refusal_of(cost + Words{"--batch=-4"}), AllOf(HasSubstr("--batch"), HasSubstr("'-4'")));
  EXPECT_THAT(refusal_of(cost + Words{"--batch", "0"}), HasSubstr("--batch"));
  EXPECT_THAT(refusal_of(cost + Words{"--grid", "24"}), HasSubstr("power of two"));
  EXPECT_THAT(refusal_of(cost + Words{"--format", "double"}), HasSubstr("real24, float32"));
  EXPECT_THAT(refusal_of(cost + Words{"stray"}), HasSubstr("'stray'"));
}

TEST(Arguments, ASlipNeverBecomesTheNameOfAnOutput) {
  const Words train{"train", "--synthetic", "20"};
  EXPECT_THAT(refusal_of(train + Words{"--curve", "--no-scaling"}), HasSubstr("--curve needs a value"));
  EXPECT_THAT(refusal_of(train + Words{"-o", "--json"}), HasSubstr("-o needs a value"));
  EXPECT_THAT(refusal_of(train + Words{"-o=m.onnx"}), HasSubstr("no '='"));
  EXPECT_THAT(refusal_of(train + Words{"--curve", "=c.csv"}), HasSubstr("no '='"));
  EXPECT_THAT(refusal_of(train + Words{"-o", "-json"}), HasSubstr("-o needs a value"));
  EXPECT_THAT(refusal_of(train + Words{"-output", "m.onnx"}), HasSubstr("--output"));
  EXPECT_THAT(refusal_of(train + Words{"-optimizer=cg"}), HasSubstr("--optimizer"));

  const TempFolder folder;
  result_of({"matmul", "--shape", "2x2x2", "-o" + (folder / "c.csv").native()});
  EXPECT_TRUE(exists(folder / "c.csv"));
}

TEST(Arguments, AMalformedNetIsNamed) {
  for (const std::string net :
       {"64", "64::10", "64:x:10", "64:0:10", "64:32:", "64:3.5:10", "64:99999999999999999999"}) {
    EXPECT_THAT(refusal_of({"cost", "--net", net}), HasSubstr("'" + net + "'"));
  }
}

TEST(Arguments, AConfigFileSuppliesWhatTheCommandLineLeavesOut) {
  const TempFolder folder;
  const std::string config =
      folder.write("cost.ini", "# a comment\r\nnet = 8:4\r\ngrid = 4\r\n\r\nbatch = 7\r\n");
  const json result = result_of({"cost", "--config", config, "--grid", "8"});
  EXPECT_EQ(result["batch"], 7);
  EXPECT_EQ(result["grid"], 8);
  EXPECT_THAT(refusal_of({"cost", "--config", folder.write("bad.ini", "nett = 8:4\n")}),
              AllOf(HasSubstr("bad.ini:1:"), HasSubstr("nett")));
  EXPECT_THAT(refusal_of({"cost", "--config", folder.write("long.ini", std::string(10'001, '\n'))}),
              HasSubstr("limit of 10000 lines"));
}

TEST(Arguments, ThatLookLikeBoostsPlaceholdersAreRefusedLikeAnyOthers) {
  const TempFolder folder;
  const auto with_config = [&](const char* text) {
    return refusal_of({"cost", "--config", folder.write("c.ini", text)});
  };
  EXPECT_THAT(with_config("json = %value%"), HasSubstr("c.ini: json must be true or false"));
  EXPECT_THAT(with_config("%invalid_line%"), HasSubstr("c.ini:1: an invalid line"));
  for (const char* word : {"--%canonical_option%", "--%canonical_option%=", "--%original_token%="})
    EXPECT_THAT(refusal_of({"cost", word}), HasSubstr("unknown option"));
}

TEST(Arguments, AConfigFileMayBeSavedAndTypedInTheUsualWays) {
  const TempFolder folder;
  for (const char* text : {"\uFEFFnet = 8:4\ngrid = 4", "net = \"8:4\"  # small\rGrid = '4'\r"})
    EXPECT_EQ(result_of({"cost", "--config", folder.write("cost.ini", text)})["grid"], 4) << text;
}

TEST(Machines, ACopiedFileIsTheSameMachine) {
  const TempFolder folder;
  const json machines = result_of({"machine"})["machines"];
  ASSERT_GE(machines.size(), 2);
  for (const json& machine : machines) {
    const std::string name = machine["name"];
    const std::string copy = folder.write("copy.toml", dapsim({"machine", name}).out);
    EXPECT_EQ(result_of({"cost", "--net", "70:33", "--machine", copy})["cycles"],
              result_of({"cost", "--net", "70:33", "--machine", name})["cycles"]);
  }
}

TEST(Machines, AMalformedFileIsNamedWithItsLine) {
  const TempFolder folder;
  const std::string file = folder.write("mine.toml", machine_with("side = 32", "side = 33"));
  EXPECT_THAT(refusal_of({"reproduce", "--machine", file}),
              testing::ContainsRegex("mine.toml:[0-9]+: grid.side .*power of two"));
  EXPECT_THAT(refusal_of({"machine", "dap999"}), HasSubstr("dap510c"));
}

}  // namespace
}  // namespace dapsim::test
