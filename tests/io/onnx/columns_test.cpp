// What a model remembers of its training table.
#include <onnx/onnx_pb.h>

#include <dapsim/io/dataset_file.hpp>
#include <dapsim/io/model_file.hpp>

#include "io/samples.hpp"

namespace dapsim::test {
namespace {

using testing::HasSubstr;

class OnnxColumns : public testing::Test {
 protected:
  OnnxColumns() { model.weights = model.network.random_weights(1); }

  /// A model of three inputs, with these entries added to its metadata.
  Model with_entries(std::initializer_list<std::pair<std::string, std::string>> entries) const {
    write_model(folder / "m.onnx", model, nullptr);
    onnx::ModelProto proto;
    proto.ParseFromString(contents(folder / "m.onnx"));
    for (const auto& [key, value] : entries) {
      auto& entry = *proto.add_metadata_props();
      entry.set_key("dapsim." + key);
      entry.set_value(value);
    }
    return read_model(folder.write("changed.onnx", proto.SerializeAsString())).model;
  }

  TempFolder folder;
  Model model{{}, parse_network("3:2"), {}, {}, {"a", "b"}};
};

TEST_F(OnnxColumns, CategoriesAndMeansReadBackExactly) {
  model.columns = {.roles = {Role::numbering, Role::feature, Role::distinct, Role::feature, Role::label},
                   .labels = {4},
                   .categories = {{}, {"5%, or so", "sí"}},
                   .means = {0.1F, 0},
                   .missing = Missing::mean};
  EXPECT_EQ(with_entries({}).columns, model.columns);
}

TEST_F(OnnxColumns, AModelWithRolesAloneKeepsEveryFeatureEvenOneThatNumbersTheRows) {
  const Model old =
      with_entries({{"column_roles", "-fffl"}, {"column_names", ",Id,x,y,kind"}, {"label_columns", "5"}});
  std::string text = "Id,y,x,kind\n";
  for (int i = 1; i <= 30; ++i) text += fmt::format("{},7,8,a\n", i);
  const Dataset data = read_dataset(std::array{folder.write("t.csv", text)},
                                    {.features = 3, .classes = old.classes, .trained = old.columns});
  EXPECT_EQ(data.inputs(0, 29), 30);
  EXPECT_EQ(data.inputs(1, 29), 8);
}

TEST_F(OnnxColumns, EntriesThatDoNotFitTheNetworkAreRefused) {
  for (const char* counts : {"0,3", "2", "1,1", "x,2"}) {
    EXPECT_THAT(refusal([&] {
                  with_entries({{"column_roles", "ffl"}, {"category_counts", counts}, {"categories", "a,b"}});
                }),
                HasSubstr("does not fit"))
        << counts;
  }
  for (const char* means : {"1,2", "1,nan,2"}) {
    EXPECT_THAT(refusal([&] { with_entries({{"column_roles", "fffl"}, {"feature_means", means}}); }),
                HasSubstr("feature_means does not fit"));
  }
}

}  // namespace
}  // namespace dapsim::test
