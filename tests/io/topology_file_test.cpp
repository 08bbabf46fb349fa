#include <dapsim/io/topology_file.hpp>

#include "support/files.hpp"
#include "support/grids.hpp"

namespace dapsim::test {
namespace {

using Layers = std::vector<TopologyLayer>;
using testing::HasSubstr;

Layers read(std::string_view text) { return read_topology(TempFolder().write("t.csv", text)); }

TEST(ATopology, IsTheSameHoweverItWasSaved) {
  for (const char* text :
       {"Layer,M,N,K\nL0,32,10,64", "Layer,M,N,K,\r\nL0,32,10,64,\r\n",
        "\xEF\xBB\xBFLayer,M,N,K,\n,,,,\nL0,32,10,64\n,,,\n", "L0, 32, 10, 64", "L0,32.0,10.0,64.0",
        "My net\nlayer;k;m;n\nL0;64;32;10\n", "Layer\tM\tN\tK\nEncoder\t\nL0\t32\t10\t64\t# a note\n"}) {
    EXPECT_EQ(read(text), (Layers{{"L0", 32, 64, 10}})) << text;
  }
}

TEST(AConvolution, RoundsItsOutputUpAsScaleSimDoes) {
  // (224 - 7) / 2 is 108.5, so there are 110 places each way, and not 109.
  EXPECT_EQ(read("c,224,224,7,7,3,64,2,,,110\n"), (Layers{{"c", 64, 147, 12'100}}));
  EXPECT_EQ(read("c,9,9,3,3,1,1,1,3\n"), (Layers{{"c", 1, 9, 21}}));
}

TEST(ABadTopology, IsNamedByItsLine) {
  const auto refusal = [](const char* text) { return error_of([&] { read(text); }); };
  EXPECT_THAT(refusal("Layer,M,N,K\nL0,1,2,3\n\nL1,32,10,\n"),
              HasSubstr("t.csv:4: the row ends after 3 values, with no K"));
  EXPECT_THAT(refusal("Layer,M,N,K\nL0,1,0,3\n"), HasSubstr("t.csv:2: column 3 (N) is '0'"));
  EXPECT_THAT(refusal("c,5,5,7,7,1,1,1\n"), HasSubstr("does not fit"));
  EXPECT_THAT(refusal("Layer,M,N,K\n"), HasSubstr("no layers"));
}

TEST(ADamagedLayer, IsNeitherDroppedNorPricedAsAnother) {
  const auto refusal = [](const char* text) { return error_of([&] { read(text); }); };
  EXPECT_THAT(refusal("Layer,M,N,K\nL0,#DIV/0!,2,3\nL1,1,2,3\n"), HasSubstr(":2: column 2 (M) is '#DIV/0!'"));
  EXPECT_THAT(refusal("Layer,K,M,N\nL0,?,?,?\nL1,1,2,3\n"), HasSubstr(":2: column 3 (M) is '?'"));
  EXPECT_THAT(refusal("Layer,M,N,K\nL0,1,200,48,64\n"), HasSubstr(":2: 5 values, but a product has 4"));
  EXPECT_THAT(refusal("L0,1,2,3\nc,9,9,3,3,1,1,1\n"), HasSubstr(":2: 8 values, but a product has 4"));
  EXPECT_THAT(refusal("c,9,9,3,3,1,1,1,3.5\n"), HasSubstr(":1: column 9 (stride across) is '3.5'"));
  EXPECT_THAT(refusal("L0;32.000;2;3\n"), HasSubstr(":1: column 2 (M) is '32.000'"));
  EXPECT_THAT(refusal("L0,1,2,3\nL1,1,2,3\nTotal,2,4,6\n"), HasSubstr(":3: a row of totals"));
}

TEST(ATopology, MayHaveCommentsAndOtherNamedColumns) {
  EXPECT_EQ(read("Layer,M,N,K,Year\n# L,9,9,9\nEncoder,# a note,\nL0,32,10,64,1990,# one, 2\n"),
            (Layers{{"L0", 32, 64, 10}}));
}

using PublicTopologies = WithTestData;

TEST_F(PublicTopologies, AreReadUnlessASizeIsMissing) {
  Index read = 0;
  for (const auto& entry : std::filesystem::recursive_directory_iterator(data_folder() / "topologies")) {
    if (entry.path().extension() != ".csv") continue;
    if (contents(entry.path()).find(", ,") != std::string::npos ||
        contents(entry.path()).find("1,,12") != std::string::npos) {
      EXPECT_THAT(error_of([&] { read_topology(entry.path()); }), HasSubstr("(filter width) is empty"));
    } else {
      read += read_topology(entry.path()).empty() ? 0 : 1;
    }
  }
  EXPECT_GE(read, 70);
}

}  // namespace
}  // namespace dapsim::test
