// The default settings on public data.
#include "run.hpp"

namespace dapsim::test {
namespace {

class RealData : public WithTestData {
 protected:
  static json trained(const std::string& train, const std::string& test, const Words& options = {}) {
    return result_of(Words{"train", data_folder() / train, "--test", data_folder() / test} + options);
  }
};

TEST_F(RealData, HandwrittenDigitsAreLearnt) {
  EXPECT_GE(
      trained("optdigits/optdigits.tra", "optdigits/optdigits.tes", {"--net", "64:32:10"})["test_accuracy"],
      0.96);
  EXPECT_GE(trained("csv/pendigits.tra", "csv/pendigits.tes", {"--net", "16:32:10"})["test_accuracy"], 0.965);
}

TEST_F(RealData, TheirBitmapsAreLearntByTheLargeNet) {
  const Words options{"--net", "1024:512:10", "--epochs", "8"};
  EXPECT_GE(
      trained("optdigits/bitmaps-train.csv.gz", "optdigits/bitmaps-test.csv.gz", options)["test_accuracy"],
      0.95);
}

TEST_F(RealData, FannsSetsTrainAsTheyAre) {
  EXPECT_EQ(trained("fann/xor.data", "fann/xor.data")["test_accuracy"], 1);
  EXPECT_GE(trained("fann/thyroid.train", "fann/thyroid.test")["test_accuracy"], 0.95);
  EXPECT_LE(trained("fann/building.train", "fann/building.test")["test_rmse"], 0.08);
}

TEST_F(RealData, NumpysProductIsReproducedExactly) {
  const TempFolder folder;
  const auto npy = [](const char* name) { return data_folder() / "npy" / name; };
  result_of({"matmul", npy("matmul_a_33x64.npy"), npy("matmul_b_64x31.npy"), "-o", folder / "c.npy"});
  const std::size_t bytes = sizeof(float) * 33 * 31;
  const auto values = [&](const std::string& file) { return file.substr(file.size() - bytes); };
  EXPECT_TRUE(values(contents(folder / "c.npy")) == values(contents(npy("matmul_c_33x31.npy"))));
}

}  // namespace
}  // namespace dapsim::test
