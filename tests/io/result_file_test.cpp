#include <dapsim/io/matrix_file.hpp>
#include <dapsim/io/model_file.hpp>
#include <dapsim/io/result_file.hpp>

#include "support/files.hpp"

namespace dapsim::test {
namespace {

TEST(Results, ASkippedRowKeepsItsPlaceAmongThePredictions) {
  const TempFolder folder;
  write_predictions(folder / "p.tsv", Matrix{{0.75F, 0}, {0.25F, 1}}, {"cat", "dog"}, std::vector<Index>{1});
  EXPECT_EQ(contents(folder / "p.tsv"), "prediction\tcat\tdog\ncat\t0.75\t0.25\nNA\tNA\tNA\ndog\t0\t1\n");
}

TEST(Results, EachReplacesOnlyAnEmptyFileOrOneOfItsOwnKind) {
  const TempFolder folder;
  const Matrix outputs(2, 5);
  Model small;
  small.network = parse_network("3:2");
  small.weights = small.network.random_weights(1);
  write_model(folder / "model", small, nullptr);
  folder.write(
      "curve",
      "epoch,loss,accuracy,machine_seconds,validation_loss,validation_accuracy,start\n1,0.5,,1,,,1\n");
  write_predictions(folder / "classes.csv", outputs, {"a", "b"});
  write_predictions(folder / "quantities.tsv", outputs, {});
  write_predictions(folder / "outputs.npy", outputs, {});
  write_matrix(folder / "patterns.npy", Matrix(5, 7));
  folder.write("numbers.csv", "1,2\n");
  folder.write("words.csv", "red,round\n");
  folder.write("page.HTML", "<p>");

  using enum ResultKind;
  const std::map<std::string, ResultKind> kinds{{"model", model},
                                                {"curve", curve},
                                                {"classes.csv", predictions},
                                                {"quantities.tsv", predictions},
                                                {"outputs.npy", predictions},
                                                {"page.HTML", page}};
  for (const ResultKind kind : {page, model, curve, predictions}) {
    for (const auto& file : std::filesystem::directory_iterator(folder.path())) {
      const auto own = kinds.find(file.path().filename());
      if (own != kinds.end() && own->second == kind) {
        EXPECT_NO_THROW(guard_result(file, kind, 2)) << file;
      } else {
        EXPECT_THROW(guard_result(file, kind, 2), InputError) << file;
      }
    }
  }
  for (const ResultKind kind : {model, curve, predictions})
    EXPECT_NO_THROW(guard_result(folder.write("empty", ""), kind, 2));
}

}  // namespace
}  // namespace dapsim::test
