#include "io/onnx/graphs.hpp"

namespace dapsim::test {
namespace {

using testing::HasSubstr;

// Two 1x1 filters on one channel.
const std::string conv = constant("w", "float[2, 1, 1, 1]", "1, 10") + "a = Conv(x, w)\n";
const std::string k = constant("k", "float[2, 1, 1]", "2, 3");

Model imported_image(const std::string& body, std::string_view input = "float[N, 1, 1, 2]") {
  return load(graph(input, body)).model;
}
std::string refused_image(const std::string& body, std::string_view input = "float[N, 1, 1, 2]") {
  return refusal(graph(input, body));
}

TEST(OnnxImages, ArithmeticOnEachChannelIsFoldedIntoTheConvolution) {
  const Model model = imported_image(conv + k + constant("c", "float[2]", "4, 16") +
                                     "b = Mul(a, k) y = BatchNormalization <epsilon = 0.0> (b, c, c, c, c)");
  EXPECT_EQ(model.network.describe(), "1x1x2:conv2k1");
  EXPECT_THAT(outputs(model, {1, 2}), are_near({0, 4, 72, 192}));
}

TEST(OnnxImages, ArithmeticThatNoConvolutionCanTakeIsRefused) {
  EXPECT_THAT(refused_image(conv + k + "b = Relu(a) y = Add(b, k)"),
              HasSubstr("Add node 5: arithmetic on an image"));
  EXPECT_THAT(refused_image(conv + constant("c", "float[2]", "1, 2") + "y = Add(a, c)"),
              HasSubstr("differs between the pixels"));
}

TEST(OnnxImages, AFlattenedImageTakesAConstantForEachValue) {
  const Model model =
      imported_image(conv + constant("c", "float[4]", "1, 2, 3, 4") + "b = Flatten(a) y = Sub(c, b)");
  EXPECT_THAT(outputs(model, {1, 2}), are_near({0, 0, -7, -16}));
}

TEST(OnnxImages, AnImageMayBeReshapedBetweenLayers) {
  const Model model = imported_image(conv + constant("to", "int64[4]", "0, 1, 2, 2") +
                                     "b = Reshape(a, to) y = MaxPool <kernel_shape = [2, 1]> (b)");
  EXPECT_THAT(outputs(model, {1, 2, -1, -2}), are_near({10, 20, -1, -2}));
}

TEST(OnnxImages, TheInputKeepsItsShapeWhateverComesFirst) {
  EXPECT_EQ(imported_image("a = Relu(x) y = GlobalAveragePool(a)").network.input_image(),
            (ImageShape{1, 1, 2}));
}

TEST(OnnxImages, CeilModeAddsALastWindowAndCountsNothingBeyondTheImage) {
  const auto pool = [](std::string_view more) {
    return fmt::format("y = AveragePool <kernel_shape = [1, 2], strides = [1, 2], ceil_mode = 1, {}> (x)",
                       more);
  };
  EXPECT_THAT(outputs(imported_image(pool("count_include_pad = 1"), "float[N, 1, 1, 3]"), {1, 3, 8}),
              are_near({2, 8}));
  EXPECT_THAT(outputs(imported_image(pool("pads = [0, 1, 0, 1]"), "float[N, 1, 1, 3]"), {1, 3, 8}),
              are_near({1, 5.5}));
  EXPECT_THAT(refused_image(pool("count_include_pad = 1, pads = [0, 1, 0, 0]")), HasSubstr("ceil_mode = 1"));
}

TEST(OnnxImages, MalformedWindowsAreRefusedByName) {
  for (const auto& [attribute, reason] : {std::pair{"strides = [0, 1]", "strides must be"},
                                          {"pads = [1, 1]", "pads must be 4 numbers"},
                                          {"pads = [0, 0, 0, -1]", "pads must be"},
                                          {"pads = [0, 1, 0, 1]", "padding must be smaller"},
                                          {R"(auto_pad = "SAME")", "auto_pad = 'SAME'"}}) {
    EXPECT_THAT(refused_image(fmt::format("y = MaxPool <kernel_shape = [1, 1], {}> (x)", attribute)),
                HasSubstr(reason));
  }
  EXPECT_THAT(refused_image("y = MaxPool(x)"), HasSubstr("kernel_shape must be"));
  EXPECT_THAT(refused_image("y = MaxPool <kernel_shape = [2, 2]> (x)"), HasSubstr("does not fit"));
  EXPECT_THAT(refused_image(conv + "y = Conv(a, w)"), HasSubstr("do not fit an input of shape [N, 2, 1, 2]"));
  EXPECT_THAT(refused_image(conv + "y = Conv(x, w)"), HasSubstr("starts a branch"));
}

TEST(OnnxImages, ASmallFileCannotClaimHugeWindowsOrImages) {
  EXPECT_THAT(refused_image("y = MaxPool <kernel_shape = [500, 500]> (x)", "float[N, 1, 1000, 1000]"),
              HasSubstr("too large"));
  EXPECT_THAT(
      refused_image(constant("w", "float[1, 1, 1, 1]", "1") + "y = Conv <pads = [0, 0, 5000, 5000]> (x, w)"),
      HasSubstr("too large"));
}

TEST(OnnxImages, HaveTheSameLimitOnWindowsAsTheNetsText) {
  const std::string pool = "a = MaxPool <kernel_shape = [32, 32], strides = [32, 32]> (x) ";
  EXPECT_EQ(imported_image(pool + "y = Relu(a)", "float[N, 1, 256, 256]").network.describe(),
            parse_network("256x256:maxpool32").describe());
  EXPECT_THAT(refused_image(pool + "y = GlobalMaxPool(a)", "float[N, 1, 256, 256]"),
              HasSubstr("over all layers"));
  for (const char* net : {"256x256:maxpool32:maxpool8", "16777216x1x1:conv1k3p1"}) {
    EXPECT_THAT([&] { parse_network(net); },
                testing::ThrowsMessage<InputError>(HasSubstr("over all layers")));
  }
}

TEST(OnnxImages, ASavedModelWithLargeImagesAndFewWeightsLoads) {
  Model model{{}, parse_network("1500x64x64:maxpool16:conv1:2"), {}, {}, {}};
  model.weights = model.network.random_weights(1);
  const TempFolder folder;
  write_model(folder / "net.onnx", model, nullptr);
  EXPECT_EQ(read_model(folder / "net.onnx").model.weights, model.weights);
}

using OnnxModelZoo = WithTestData;

TEST_F(OnnxModelZoo, Mnist8GivesItsExpectedLogits) {
  const std::filesystem::path folder = data_folder() / "onnx/mnist-8";
  const Model model = read_model(folder / "model.onnx").model;
  EXPECT_EQ(model.network.describe(), "1x28x28:conv8k5p2:maxpool2:conv16k5p2:maxpool3:10");
  for (int set = 0; set < 3; ++set) {
    const auto values = [&](std::string_view name) {
      return floats(parsed<onnx::TensorProto>(folder / fmt::format("test_data_set_{}/{}_0.pb", set, name)));
    };
    // The logits reach thousands, where a float's last place is 0.0005.
    EXPECT_THAT(outputs(model, values("input")), are_near(values("output"), 0.01F));
  }
}

}  // namespace
}  // namespace dapsim::test
