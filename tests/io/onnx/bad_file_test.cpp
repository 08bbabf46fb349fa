#include <dapsim/mlp/data/random.hpp>

#include "io/onnx/graphs.hpp"

namespace dapsim::test {
namespace {

namespace fs = std::filesystem;
using testing::HasSubstr;

class OnnxBadFile : public testing::Test {
 protected:
  OnnxBadFile() {
    Model model{{}, parse_network("2:3:2"), {}, {}, {"a", "b"}};
    model.columns = {{Role::feature, Role::label, Role::feature}, {"x", "kind", "y"}, {1}};
    model.weights = model.network.random_weights(1);
    const Checkpoint checkpoint{.recipe = {.optimiser = Optimiser::backprop, .learning_rate = 0.1F},
                                .state = {model.weights, {{model.weights}, {}}},
                                .data_fingerprint = fingerprint(data)};
    write_model(folder / "good.onnx", model, &checkpoint);
    good = parsed<onnx::ModelProto>(folder / "good.onnx");
  }

  onnx::ModelProto changed(const std::string& key, const std::string& value) const {
    onnx::ModelProto proto = good;
    for (auto& entry : *proto.mutable_metadata_props()) {
      if (entry.key() == "dapsim." + key) entry.set_value(value);
    }
    return proto;
  }

  std::string with_entry(const std::string& key, const std::string& value) const {
    return refusal(changed(key, value));
  }

  /// A model in a folder of its own, whose first weights are said to be in another file.
  fs::path with_external(const std::string& location, const std::string& offset = "0") const {
    onnx::ModelProto proto = good;
    onnx::TensorProto& tensor = *proto.mutable_graph()->mutable_initializer(0);
    fs::create_directories(folder / "inner");
    folder.write("inner/weights.data", "pad" + tensor.raw_data());
    folder.write("outside.data", tensor.raw_data());
    tensor.clear_raw_data();
    tensor.set_data_location(onnx::TensorProto::EXTERNAL);
    for (const auto& [key, value] : {std::pair{"location", location}, {"offset", offset}}) {
      auto& entry = *tensor.add_external_data();
      entry.set_key(key);
      entry.set_value(value);
    }
    return folder.write("inner/model.onnx", proto.SerializeAsString());
  }

  Dataset data{Matrix(2, 4, Order::by_columns), Matrix(2, 4, Order::by_columns), {"a", "b"}};
  TempFolder folder;
  onnx::ModelProto good;
};

TEST_F(OnnxBadFile, WhatIsNotAModelIsRefused) {
  EXPECT_THAT(refusal(folder / "absent.onnx"), HasSubstr("cannot open"));
  EXPECT_THAT(refusal(folder.path()), HasSubstr("folder"));
  EXPECT_THAT(refusal(folder.write("table.csv", "1,2,3\n")), HasSubstr("not an ONNX model"));
  EXPECT_THAT(refusal(folder.write("model.pt", "PK\3\4")), HasSubstr("export the model to ONNX"));
}

TEST_F(OnnxBadFile, AFileCutShortAtAnyByteIsRefused) {
  const std::string bytes = good.SerializeAsString();
  for (Index size = 0; size < bytes.size(); ++size) {
    ASSERT_NE(refusal(folder.write("cut.onnx", bytes.substr(0, size))), "accepted") << size;
  }
}

TEST_F(OnnxBadFile, ChangedBytesGiveAModelOrAnInputError) {
  Random random(1, Stream::data);
  for (int round = 0; round < 3000; ++round) {
    std::string bytes = good.SerializeAsString();
    bytes[random.below(bytes.size())] = static_cast<char>(random.below(round % 2 == 0 ? 256 : 8));
    ASSERT_NO_THROW(refusal(folder.write("changed.onnx", bytes))) << round;
  }
}

TEST_F(OnnxBadFile, ANewerFormatIsRefusedBeforeAnythingElse) {
  good.mutable_graph()->mutable_node(0)->set_op_type("Future");
  EXPECT_THAT(with_entry("format_version", "3"), HasSubstr("a newer dapsim wrote it, in format 3"));
}

TEST_F(OnnxBadFile, InconsistentEntriesAreRefused) {
  EXPECT_THAT(with_entry("optimizer", "eve"), HasSubstr("dapsim.optimizer cannot be 'eve'"));
  EXPECT_THAT(with_entry("optimizer_vectors", "1000000000000"), HasSubstr("does not keep"));
  EXPECT_THAT(with_entry("epoch", "-1"), HasSubstr("dapsim.epoch cannot be"));
  EXPECT_THAT(with_entry("best_epoch", "7"), HasSubstr("best epoch"));
  EXPECT_THAT(with_entry("training_weights", "apart"), HasSubstr("weights.layer1 is missing"));
  EXPECT_THAT(with_entry("classes", "a,b,c"), HasSubstr("3 classes but has 2 outputs"));
  EXPECT_THAT(with_entry("classes", "a,%4"), HasSubstr("two hex digits"));
  EXPECT_THAT(with_entry("column_roles", "fl-"), HasSubstr("dapsim.column_roles does not fit"));
  EXPECT_THAT(with_entry("column_names", "x,kind"), HasSubstr("dapsim.column_names does not fit"));
  EXPECT_THAT(with_entry("label_columns", "4"), HasSubstr("dapsim.label_columns does not fit"));
}

TEST_F(OnnxBadFile, ACheckpointThatBreaksTheRulesOfTrainingOpensButDoesNotResume) {
  const auto resuming = [&](const std::string& key, const std::string& value) -> std::string {
    const SavedModel saved = load(changed(key, value));
    try {
      train(load_machine(), {.threads = 1}, saved.model, saved.checkpoint.value(), data, {.epochs = 1});
    } catch (const InputError& error) {
      return error.what();
    }
    return "accepted";
  };
  EXPECT_EQ(resuming("seed", "2"), "accepted");
  EXPECT_THAT(resuming("optimizer", "manhattan"), HasSubstr("belongs to another optimiser"));
  EXPECT_THAT(resuming("schedule_every", "0"), HasSubstr("schedule"));
  EXPECT_THAT(resuming("validation_share", "nan"), HasSubstr("validation share"));
}

TEST_F(OnnxBadFile, AnOptimisersStateOfAnotherShapeIsRefused) {
  good.mutable_training_info(0)->mutable_algorithm()->mutable_initializer(0)->add_dims(1);
  EXPECT_THAT(refusal(good), HasSubstr("vector1.layer1 must hold reals in the shape [3, 3]"));
}

TEST_F(OnnxBadFile, AShapeIsNotBelievedWithoutItsValues) {
  onnx::TensorProto& tensor = *good.mutable_graph()->mutable_initializer(0);
  tensor.set_dims(0, 100'000'000);
  EXPECT_THAT(refusal(good), HasSubstr("its shape has 300000000 values, but it holds 24 bytes"));
  tensor.set_dims(0, INT64_MAX);
  EXPECT_THAT(refusal(good), HasSubstr("too large"));
  tensor.set_dims(0, -2);
  EXPECT_THAT(refusal(good), HasSubstr("size -2"));
}

TEST_F(OnnxBadFile, AWeightThatIsNotANumberIsRefused) {
  good.mutable_graph()->mutable_initializer(0)->mutable_raw_data()->replace(0, 4, 4, '\xFF');
  EXPECT_THAT(refusal(good), HasSubstr("tensor 'layer1.weights': it holds a value that is not a number"));
}

TEST_F(OnnxBadFile, ASmallFileCannotClaimMuchMemory) {
  EXPECT_THAT(refusal(graph("float[N, 1000000000]", "y = Relu(x)")), HasSubstr("too large"));
  EXPECT_THAT(refusal(graph("float[N, 16000000]", constant("k", "float", "2") + "y = Mul(x, k)")),
              HasSubstr("far more values"));

  std::string doubling = constant("a0", "int64[1]", "1");
  for (int i = 0; i < 50; ++i) doubling += fmt::format("a{1} = Concat <axis = 0> (a{0}, a{0})\n", i, i + 1);
  EXPECT_THAT(refusal(graph("float[N, 2]", doubling + "y = Relu(x)")), HasSubstr("far more values"));

  std::string empty_messages = good.SerializeAsString();
  for (int i = 0; i < 5'000'000; ++i) empty_messages.append("\x72\x00", 2);  // field 14, of length 0
  EXPECT_THAT(refusal(folder.write("parts.onnx", empty_messages)), HasSubstr("far more parts"));
}

TEST_F(OnnxBadFile, AFileOverOnnxsLimitIsNotRead) {
  fs::resize_file(folder / "good.onnx", std::uintmax_t{3} << 30);
  EXPECT_THAT(refusal(folder / "good.onnx"), HasSubstr("2 GiB"));
}

TEST_F(OnnxBadFile, ExternalDataIsReadOnlyFromTheModelsFolder) {
  EXPECT_EQ(read_model(with_external("weights.data", "3")).model.weights, load(good).model.weights);
  fs::create_symlink(folder / "outside.data", folder / "inner/link.data");
  for (const std::string& location :
       {std::string("../outside.data"), std::string("link.data"), (folder / "outside.data").string(),
        std::string("..\0/outside.data", 16)}) {
    EXPECT_THAT(refusal(with_external(location)), HasSubstr("outside the model's folder"));
  }
}

TEST_F(OnnxBadFile, MissingOrShortExternalDataIsRefused) {
  EXPECT_THAT(refusal(with_external("absent.data")),
              HasSubstr("'absent.data', which must be kept beside the model"));
  EXPECT_THAT(refusal(with_external("weights.data", "4")), HasSubstr("'weights.data' is cut short"));
  EXPECT_THAT(refusal(with_external("weights.data", "x")), HasSubstr("offset"));
  EXPECT_THAT(refusal(with_external(".")), HasSubstr("not an ordinary file"));
}

}  // namespace
}  // namespace dapsim::test
