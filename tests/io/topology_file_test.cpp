#include <dapsim/io/topology_file.hpp>

#include "support/files.hpp"
#include "support/grids.hpp"

namespace dapsim::test {
namespace {

using Layers = std::vector<TopologyLayer>;
using testing::HasSubstr;

Layers layers_in(std::string_view text) { return read_topology(TempFolder().write("t.csv", text)); }

TEST(ATopology, IsTheSameHoweverItWasSaved) {
  for (const char* text :
       {"Layer,M,N,K\nL0,32,10,64", "Layer,M,N,K,\r\nL0,32,10,64,\r\n",
        "\xEF\xBB\xBFLayer,M,N,K,\n,,,,\nL0,32,10,64\n,,,\n", "L0, 32, 10, 64", "L0,32.0,10.0,64.0",
        "L0,3.2E+01,1e1,6.400e+01", "K,N,M,Layer\n64,10,32,L0", ",Layer,M,N,K\n0,L0,32,10,64",
        "My net\nlayer;k;m;n\nL0;64;32;10\n", "Layer\tM\tN\tK\nEncoder\t\nL0\t32\t10\t64\t# a note\n"}) {
    EXPECT_EQ(layers_in(text), (Layers{{"L0", 32, 64, 10}})) << text;
  }
}

TEST(AConvolution, RoundsItsOutputUpAsScaleSimDoes) {
  // (224 - 7) / 2 is 108.5, so there are 110 places each way, and not 109.
  EXPECT_EQ(layers_in("c,224,224,7,7,3,64,2,,,110\n"), (Layers{{"c", 64, 147, 12'100}}));
  EXPECT_EQ(layers_in("c,9,9,3,3,1,1,1,3\n"), (Layers{{"c", 1, 9, 21}}));
}

TEST(ABadTopology, IsNamedByItsLine) {
  const auto refusal = [](const char* text) { return error_of([&] { layers_in(text); }); };
  EXPECT_THAT(refusal("Layer,M,N,K\nL0,1,2,3\n\nL1,32,10,\n"),
              HasSubstr("t.csv:4: the row ends after 3 values, with no K"));
  EXPECT_THAT(refusal("Layer,M,N,K\nL0,1,0,3\n"), HasSubstr("t.csv:2: column 3 (N) is '0'"));
  EXPECT_THAT(refusal("c,5,5,7,7,1,1,1\n"), HasSubstr("does not fit"));
  EXPECT_THAT(refusal("Layer,M,N,K\n"), HasSubstr("no layers"));
}

TEST(ADamagedLayer, IsNeitherDroppedNorPricedAsAnother) {
  const auto refusal = [](const char* text) { return error_of([&] { layers_in(text); }); };
  EXPECT_THAT(refusal("Layer,M,N,K\nL0,#DIV/0!,2,3\nL1,1,2,3\n"), HasSubstr(":2: column 2 (M) is '#DIV/0!'"));
  EXPECT_THAT(refusal("Layer,K,M,N\nL0,?,?,?\nL1,1,2,3\n"), HasSubstr(":2: column 3 (M) is '?'"));
  EXPECT_THAT(refusal("Layer,M,N,K\nL0,1,200,48,64\n"), HasSubstr(":2: 5 values, but a product has 4"));
  EXPECT_THAT(refusal("L0,1,2,3\nc,9,9,3,3,1,1,1\n"), HasSubstr(":2: 8 values, but a product has 4"));
  EXPECT_THAT(refusal("c,9,9,3,3,1,1,1,3.5\n"), HasSubstr(":1: column 9 (stride across) is '3.5'"));
  EXPECT_THAT(refusal("L0,3.25e1,2,3\n"), HasSubstr(":1: column 2 (M) is '3.25e1'"));
  EXPECT_THAT(refusal("L0;32.000;2;3\n"), HasSubstr(":1: column 2 (M) is '32.000'"));
  EXPECT_THAT(refusal("L0,1,2,3\nL1,1,2,3\nTotal,2,4,6\n"), HasSubstr(":3: a row of totals"));
}

TEST(ATopology, MayHaveCommentsAndOtherNamedColumns) {
  EXPECT_EQ(layers_in("Layer,M,N,K,Year\n# L,9,9,9\nEncoder,# a note,\nL0,32,10,64,1990,# one, 2\n"),
            (Layers{{"L0", 32, 64, 10}}));
}

const std::string usual =
    "Layer name,IFMAP Height,IFMAP Width,Filter Height,Filter Width,Channels,Num Filter,";

TEST(AColumn, AfterTheStrideMeansWhatItsHeaderSays) {
  const auto layer = [](const std::string& headings, const std::string& values) {
    return layers_in(usual + headings + "\nc,11,11,3,3,4,8," + values + "\n").at(0);
  };
  // A stride of 2 finds 5 places each way, and a stride of 1 finds 9.
  EXPECT_EQ(layer("Strides,Batch Size", "2,1"), (TopologyLayer{"c", 8, 36, 25}));
  EXPECT_EQ(layer("Strides,Batch Size", "2,4"), (TopologyLayer{"c", 8, 36, 100}));
  for (const char* ignored : {"Year", "Batch norm", "OFMAP Width", "Sparsity"})
    EXPECT_EQ(layer(std::string("Strides,") + ignored, "2,1").n, 25) << ignored;
  for (const char* both : {"Strides", "Strides,", "Stride height,Stride width", "stride_h,stride_w",
                           "Strides,Strides", "Vertical stride,Horizontal stride"})
    EXPECT_EQ(layer(both, "2,1").n, 45) << both;
  EXPECT_EQ(layer("Strides,Batch,Stride across", "2,3,1").n, 135);
  EXPECT_EQ(layer("Strides,Padding", "2,1").n, 36);
  EXPECT_EQ(layer("Strides,Padding", "2,0").n, 25);
  EXPECT_EQ(layer("Strides,Padding,Batch", "2,,2").n, 50);
  EXPECT_EQ(layer("Strides,Dilation", "2,2").n, 16);
  EXPECT_EQ(layer("Strides,Groups", "2,2"), (TopologyLayer{"c", 4, 18, 25, 2}));
  EXPECT_THAT(error_of([&] { layer("Strides,Groups", "2,3"); }), HasSubstr(":2: 3 groups cannot"));
  EXPECT_THAT(error_of([&] { layer("Strides,Padding", "2,same"); }),
              HasSubstr(":2: column 9 (padding) is 'same'"));
  EXPECT_THAT(error_of([&] { layer("Batch Size", "2"); }), HasSubstr(":1: the header lacks 'Strides'"));
}

TEST(AConvolution, MayHaveItsColumnsInAnyOrder) {
  const Layers expected{{"c", 8, 12, 70}};  // 7 places down and 10 across
  for (const char* text :
       {"Layer,Num Filter,Channels,Strides,Filter Width,Filter Height,IFMAP Width,IFMAP "
        "Height\nc,8,4,1,1,3,10,9",
        "Strides,Num Filter,Channels,Filter Width,Filter Height,IFMAP Width,IFMAP "
        "Height,Layer\n1,8,4,1,3,10,9,c",
        "name,batch,in_channels,out_channels,input_h,input_w,kernel_h,kernel_w,stride\nc,1,4,8,9,10,3,1,1",
        "Layer,IFMAP Width,IFMAP Height,Filter Height,Filter Width,Channels,Num "
        "Filter,Strides\nc,10,9,3,1,4,8,1",
        "Layer,IFMAP Width,IFMAP Width,Filter Height,Filter Width,Channels,Num "
        "Filter,Strides\nc,9,10,3,1,4,8,1",
        "Layer,H,W,R,S,Input chans,Filter count,Stride (px)\nc,9,10,3,1,4,8,1"}) {
    EXPECT_EQ(layers_in(text), expected) << text;
  }
  EXPECT_EQ(layers_in("Layer,Input size,Kernel size,Channels,Filters,Stride\nc,11,3,4,8,2"),
            (Layers{{"c", 8, 36, 25}}));
}

TEST(ADepthwiseLayer, IsOneProductForEachChannel) {
  EXPECT_EQ(layers_in("Conv2_DP,11,11,3,3,4,2,2\nConv3_dp,11,11,3,3,4,2,2\n"),
            (Layers{{"Conv2_DP", 2, 9, 25, 4}, {"Conv3_dp", 2, 36, 25}}));
  EXPECT_EQ(layers_in("DP,32,10,64\n"), (Layers{{"DP", 32, 64, 10}}));
}

TEST(ABatchOfProducts, IsThatManySeparateOnes) {
  EXPECT_EQ(layers_in("Layer,M,N,K,Batch\nQK,32,10,64,12\nfc,1,2,3\n"),
            (Layers{{"QK", 32, 64, 10, 12}, {"fc", 1, 3, 2}}));
}

TEST(AConvolution, TooLargeToCountIsRefused) {
  EXPECT_THAT(error_of([] { layers_in(usual + "Strides,Batch\nc,2147483648,2147483648,1,1,1,1,1,4\n"); }),
              HasSubstr(":2: the output is too large"));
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
