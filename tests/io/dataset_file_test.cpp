#include <dapsim/io/dataset_file.hpp>
#include <dapsim/io/file/limits.hpp>

#include "io/samples.hpp"

namespace dapsim::test {
namespace {

using namespace std::string_literals;
using testing::ElementsAre;
using testing::HasSubstr;
using testing::IsEmpty;

TEST(Table, GivesTheSamePatternsHoweverItWasSaved) {
  for (const char* text :
       {"1.5,2,oak\n3,4,érable 2\n5,6,oak\n", "\uFEFF1.5\t2\toak\r\n3\t4\térable 2\r\n5\t6\toak",
        "Trees;;\n;;\nx;y;kind\n1,5;2;oak\n3;4;érable 2\n5;6; oak ;\n",
        "oak 1.5 2\n\"érable 2\" 3 4\noak 5 6\n", "x,CLASS,y\n1.5,oak,2\n3,érable 2,4\n5,oak,6\n",
        ",x,y,kind\n7,1.5,2,oak\n2,3,4,érable 2\n4,5,6,oak\n"}) {
    const Dataset data = read({text});
    EXPECT_TRUE(holds(data.inputs, {{1.5F, 2}, {3, 4}, {5, 6}})) << text;
    EXPECT_TRUE(holds(data.targets, {{1, 0}, {0, 1}, {1, 0}})) << text;
    EXPECT_THAT(data.classes, ElementsAre("oak", "érable 2"));
    EXPECT_EQ(data.inputs.order(), Order::by_columns);
    EXPECT_EQ(data.targets.order(), Order::by_columns);
  }
}

TEST(Table, KeepsEveryValueOfRandomFilesInRandomDialects) {
  std::mt19937 random(3);
  const auto pick = [&](std::initializer_list<const char*> options) {
    return std::string(std::data(options)[random() % options.size()]);
  };
  for (int trial = 0; trial < 200; ++trial) {
    const std::string separator = pick({",", ", ", ";", "\t", " ", "|"});
    const std::string mark = separator.starts_with(',') ? "." : pick({".", ","});
    const std::string ending = pick({"\n", "\r\n", "\r", "\n\n"});
    const Index features = 1 + random() % 5;
    Matrix expected(features, 2 + random() % 300);
    std::string text = pick({"", "\uFEFF"}) + pick({"", "Measurements\n"});
    for (Index pattern = 0; pattern < expected.cols(); ++pattern) {
      for (Index feature = 0; feature < features; ++feature) {
        const auto whole = random() % 2000;
        expected(feature, pattern) = static_cast<float>(whole) + 0.25F;
        text += fmt::format("{}{}25{}", whole, mark, separator);
      }
      text += std::to_string(pattern % 2) + ending;
    }
    EXPECT_TRUE(read({text}).inputs == expected) << text.substr(0, 80);
  }
}

TEST(Table, KeepsAFirstRowThatOnlyLooksLikeAHeading) {
  EXPECT_EQ(read({"#,1,2\na,3,4\nb,5,6\n"}).patterns(), 3);
  EXPECT_EQ(read({"4 3 3\n1 2 0\n4 5 0\n"}).patterns(), 3);
  EXPECT_THAT(why({"oops,cat\n1,cat\n2,dog\n"}), HasSubstr("1.csv:1: column 1 holds 'oops'"));
  EXPECT_THAT(why({"cat,1\ncat,1,2\ndog,3,4\n"}), HasSubstr("1.csv:1: 2 values"));
}

TEST(Classes, AreSortedByValueAndKeepTheFilesSpelling) {
  const Dataset data = read({"0,10\n0,1.0\n0, 1\n0,-2\n0,+1\n"});
  EXPECT_THAT(data.classes, ElementsAre("-2", "1.0", "10"));
  EXPECT_TRUE(holds(data.targets, {{0, 0, 1}, {0, 1, 0}, {0, 1, 0}, {1, 0, 0}, {0, 1, 0}}));
  EXPECT_THAT(read({"0,20240101\n0,20240100\n"}).classes, ElementsAre("20240100", "20240101"));
}

TEST(Classes, OfTheTrainingSetFixTheOrderAndAdmitNoOthers) {
  const DataOptions trained{.classes = {"b", "1", "a"}};
  EXPECT_TRUE(holds(read({"0,a\n0,1.0\n"}, trained).targets, {{0, 0, 1}, {0, 1, 0}}));
  EXPECT_THAT(why({"0,a\n0,c\n"}, trained), HasSubstr("1.csv:2: the label 'c' is not one of the classes"));
}

TEST(Classes, ShareOneOutputWhenThereAreTwo) {
  const Dataset data = read({"0,yes\n0,no\n"}, {.outputs = 1});
  EXPECT_THAT(data.classes, ElementsAre("no", "yes"));
  EXPECT_TRUE(holds(data.targets, {{1}, {0}}));
}

TEST(Classes, ThatLookLikeSlipsAreRefused) {
  EXPECT_THAT(why({"0,a\n0,?\n"}), HasSubstr("1.csv:2: the label holds '?', a missing"));
  EXPECT_THAT(why({"0,cat\n0,Cat\n0,dog\n"}), HasSubstr("letter case"));
  EXPECT_THAT(why({"0,red oak\n0,red\u00A0oak\n0,elm\n"}), HasSubstr("no-break space"));
  EXPECT_EQ(read({"0,a\n0,A\n"}, {.outputs = 2}).classes.size(), 2);
  EXPECT_THAT(why({"a,1\nb,2\nTotal,3\n"}), HasSubstr("1.csv:3: this looks like a row of totals"));
  EXPECT_THAT(why({"0,caf\xE9\n0,a\n"}), HasSubstr("'caf\\xE9' is not UTF-8"));
  EXPECT_THAT(why({"0,\"a\n1,b\"\n2,c\n"}), HasSubstr("stray double quote"));
  EXPECT_THAT(why({"0,a\n1,a\n"}), HasSubstr("every pattern has the label 'a'"));
  EXPECT_THAT(why({"0,$5\n1,$6\n"}), HasSubstr("not a number"));
  EXPECT_THAT(why({"0,1.5\n1,oops\n"}), HasSubstr("1.csv:2: the label holds 'oops'"));
}

TEST(Task, FollowsTheLabelsAndTheNetworkUnlessGiven) {
  EXPECT_TRUE(holds(read({"0,1.5\n0,2\n"}).targets, {{1.5F}, {2}}));
  EXPECT_TRUE(holds(read({"0,7\n0,2\n0,5\n"}, {.outputs = 1}).targets, {{7}, {2}, {5}}));
  EXPECT_THAT(read({"0,7\n0,2\n"}, {.task = Task::regression}).classes, IsEmpty());
  EXPECT_THAT(read({"0,1.5\n0,2\n"}, {.task = Task::classification}).classes, ElementsAre("1.5", "2"));
}

TEST(Task, MustBeRegressionPastTheLimitOfClasses) {
  std::string text;
  for (Index i = 0; i < max_classes + 2; ++i) text += fmt::format("0,{}\n", i);
  EXPECT_THAT(why({text}), HasSubstr("limit of 10000 classes"));
  const Dataset data = read({text}, {.outputs = 1});
  for (Index i = 0; i < max_classes + 2; ++i) ASSERT_EQ(data.targets(0, i), static_cast<float>(i));
}

TEST(Columns, AreChosenByNameNumberOrPosition) {
  const std::string text = "id,Age,w,h\nann,1,2.5,3\nbob,4,5.5,6\n";
  for (const char* label : {"age", "2", "FIRST"}) {
    EXPECT_TRUE(holds(read({text}, {.label_column = label, .ignore_columns = {"id"}}).inputs,
                      {{2.5F, 3}, {5.5F, 6}}));
  }
  EXPECT_TRUE(
      holds(read({text}, {.label_column = "h, w", .ignore_columns = {"1"}}).targets, {{3, 2.5F}, {6, 5.5F}}));
  EXPECT_EQ(read({text}, {.label_column = "none", .ignore_columns = {"id"}}).targets.rows(), 0);
  EXPECT_THAT(why({text}, {.label_column = "size"}), HasSubstr("1 to 4: 'id', 'Age', 'w', 'h'"));
  EXPECT_THAT(read({text}, {.label_column = "last"}).columns.categories.front(), ElementsAre("ann", "bob"));
  EXPECT_THAT(why({"class,target,x\n1,2,3\n"}), HasSubstr("choose with --label-column"));
  EXPECT_THAT(why({"1\n2\n"}), HasSubstr("none for features"));
}

TEST(Columns, AreAllFeaturesWhenPredictionNeedsThemAll) {
  const DataOptions predict{.features = 2, .labels_optional = true};
  const Dataset bare = read({"1,2\n3,4\n"}, predict);
  EXPECT_EQ(bare.targets.rows(), 0);
  EXPECT_EQ(bare.patterns(), 2);
  EXPECT_EQ(read({"1,2,a\n3,4,b\n"}, predict).targets.rows(), 2);
  EXPECT_THAT(why({"x,label\n1,2\n"}, predict), HasSubstr("1 feature, but the network has 2 inputs"));
}

TEST(Mismatch, SaysWhatTheFileHasAndWhichNetworkFits) {
  EXPECT_THAT(why({"1,2,a\n3,4,b\n"}, {.features = 3, .outputs = 2}),
              HasSubstr("2 features and 2 classes ('a', 'b'), but the network has 3 inputs; --net 2:32:2"));
  EXPECT_THAT(why({"1,2,0.5\n"}, {.features = 2, .outputs = 4}),
              HasSubstr("1 regression target, but the network has 4 outputs"));
}

TEST(SeveralFiles, AreJoinedIfTheirColumnsAgree) {
  const Dataset data = read({"x,y,k\n1,2,b\n", gzipped("3;4;a\n")});
  EXPECT_TRUE(holds(data.inputs, {{1, 2}, {3, 4}}));
  EXPECT_TRUE(holds(data.targets, {{0, 1}, {1, 0}}));
  EXPECT_THAT(why({"1,2,a\n", "1,b\n"}),
              HasSubstr("2.csv: it has 1 feature, but the files before it have 2"));
  EXPECT_THAT(why({"x,y,k\n1,2,a\n", "y,x,k\n1,2,b\n"}),
              HasSubstr("column 1 ('y') is 'x' in the files before it"));
}

DataOptions after_training_on(const std::string& table, const DataOptions& options) {
  const Dataset data = read({table}, options);
  return {.features = data.inputs.rows(), .classes = data.classes, .trained = data.columns};
}

TEST(AfterTraining, ColumnsAreFoundByName) {
  DataOptions options = after_training_on("id,kind,x,X\n1,5,1,2\n2,6,3,4\n",
                                          {.label_column = "kind", .ignore_columns = {"id"}});
  for (const char* text : {"id,kind,x,X\n9,6,7,8\n", "X,x,KIND\n8,7,6\n", "note,x,kind,X\nhm,7,6,8\n"}) {
    const Dataset data = read({text}, options);
    EXPECT_TRUE(holds(data.inputs, {{7, 8}})) << text;
    EXPECT_TRUE(holds(data.targets, {{0, 1}})) << text;
  }
  EXPECT_THAT(why({"kind,x,z\n6,7,8\n"}, options), HasSubstr("no column 'X', which was a feature"));
  EXPECT_THAT(why({"id,x,X\n6,7,8\n"}, options), HasSubstr("no column 'kind', which was the label"));
  options.labels_optional = true;
  EXPECT_EQ(read({"id,x,X\n6,7,8\n"}, options).targets.rows(), 0);
  options.label_column = "last";
  EXPECT_TRUE(holds(read({"x,X,truth\n7,8,5\n"}, options).targets, {{1, 0}}));
  EXPECT_THAT(why({"kind,x,X\n6,7,8\n"}, options), HasSubstr("cannot be the label"));
}

TEST(AfterTraining, ColumnsWithoutNamesKeepTheirPlaces) {
  DataOptions options =
      after_training_on("1,5,1,2\n2,6,3,4\n", {.label_column = "2", .ignore_columns = {"1"}});
  for (const char* text : {"9,6,7,8\n", "6,7,8\n", "x,y,label\n7,8,6\n"}) {
    const Dataset data = read({text}, options);
    EXPECT_TRUE(holds(data.inputs, {{7, 8}})) << text;
    EXPECT_TRUE(holds(data.targets, {{0, 1}})) << text;
  }
  options.labels_optional = true;
  EXPECT_TRUE(holds(read({"7,8\n"}, options).inputs, {{7, 8}}));
  EXPECT_THAT(why({"6,7,8\n"}, options), HasSubstr("without its label, or without what was ignored"));
  options.ignore_columns = {"1"};
  EXPECT_TRUE(holds(read({"6,7,8\n"}, options).inputs, {{7, 8}}));
}

TEST(AfterTraining, SeveralTargetsKeepTheirOrder) {
  const DataOptions options = after_training_on("x,p,q\n1,2,3\n", {.label_column = "q,p"});
  for (const char* text : {"q,x,p\n3,1,2\n", "1,2,3\n"})
    EXPECT_TRUE(holds(read({text}, options).targets, {{3, 2}})) << text;
}

TEST(Table, WarnsOfAFeatureThatVariesOnlyPastAFloatsDigits) {
  EXPECT_THAT(read({"t,k\n1700000001,a\n1700000002,b\n"}).warnings,
              ElementsAre(HasSubstr("column 1 ('t') varies only past")));
  EXPECT_THAT(
      read({"1700000001,7,1000000.1,a\n1700000002,7.0,1000000.2,b\n1800000000,7,1000000.1,b\n"}).warnings,
      IsEmpty());
}

TEST(Fann, TargetsAreClassesIfOneHotOrTwoValued) {
  const Dataset one_hot = read({"2 1 3\n5\n-1 1 -1\n6\n1 -1 -1\n"});
  EXPECT_THAT(one_hot.classes, ElementsAre("0", "1", "2"));
  EXPECT_TRUE(holds(one_hot.targets, {{0, 1, 0}, {1, 0, 0}}));
  const Dataset two_valued = read({"2 3 1\n1 2 3 1\n4 5 6 -1\n"}, {.outputs = 1});
  EXPECT_THAT(two_valued.classes, ElementsAre("-1", "1"));
  EXPECT_TRUE(holds(two_valued.inputs, {{1, 2, 3}, {4, 5, 6}}));
  const Dataset quantities = read({"1 3 3\n1 2 3\n1 1 0\n"});
  EXPECT_THAT(quantities.classes, IsEmpty());
  EXPECT_TRUE(holds(quantities.targets, {{1, 1, 0}}));
}

TEST(Fann, MustHoldWhatItsFirstLineSays) {
  EXPECT_THAT(why({"1000000000 2 1\n1 2\n1\n"}), HasSubstr("ends after 1 of its 1000000000 patterns"));
  EXPECT_THAT(why({"1 2 1\n1 2\n1\n3 4\n0\n"}), HasSubstr("1.csv:4: more patterns"));
  EXPECT_THAT(why({"2 2 1\n1 2\n1\n3\n0\n"}), HasSubstr("1.csv:4: 1 value, but the first line calls for 2"));
}

TEST(Arrays, AreFlattenedAndPairedWithTheirLabels) {
  const std::string labels = idx(8, {2}, "\7\3");
  for (const std::string& images : {gzipped(idx(8, {2, 2, 2}, "\1\2\3\4\5\6\7\10")),
                                    npy("|u1", "2, 2, 2", "\1\5\3\7\2\6\4\10", "True")}) {
    const Dataset data = read({images, labels});
    EXPECT_TRUE(holds(data.inputs, {{1, 2, 3, 4}, {5, 6, 7, 8}}));
    EXPECT_THAT(data.classes, ElementsAre("3", "7"));
    EXPECT_EQ(read({images, labels, images, labels}).patterns(), 4);
    EXPECT_EQ(read({images, images}, {.labels_optional = true}).patterns(), 4);
    EXPECT_THAT(why({images}), HasSubstr("it has no labels"));
    EXPECT_THAT(why({labels, images}), HasSubstr("features first"));
    EXPECT_THAT(why({images, idx(8, {1}, "\1")}), HasSubstr("labels for 1 pattern"));
  }
}

TEST(Arrays, OfTwoDimensionsAreTablesWhenAlone) {
  const std::string table = npy("|u1", "2, 3", "\1\2\3\4\5\6");
  EXPECT_TRUE(holds(read({table}).inputs, {{1, 2}, {4, 5}}));
  EXPECT_EQ(read({table, table}).patterns(), 4);
  EXPECT_THAT(read({table, npy("|b1", "2, 2", "\0\1\1\0"s)}).classes, ElementsAre("0", "1"));
}

TEST(DamagedDataset, IsWholeOrRefused) {
  const TempFolder folder;
  std::mt19937 random(4);
  for (const char* sample :
       {"T\n,x,\"label\"\n0,1.5,a\n1,3,b\n", "2 2 2\n1 2\n0 1\n3 4\n1 0\n", "# x y\n1 2\n3 4\n"}) {
    for (int trial = 0; trial < 400; ++trial) {
      refusal([&] {
        const Dataset data = read_dataset(std::array{folder.write("d", damaged(sample, random))}, {});
        EXPECT_EQ(data.targets.cols(), data.patterns()) << contents(folder / "d");
      });
    }
  }
}

using PublishedDatasets = WithTestData;

TEST_F(PublishedDatasets, HaveTheSizesThatTheirAuthorsGive) {
  for (const auto& [name, sizes] : std::initializer_list<std::pair<const char*, const char*>>{
           {"csv/glass.data", "214 of 9, 6 classes"},
           {"csv/iris.csv", "150 of 4, 3 classes"},
           {"csv/letter-recognition.data", "20000 of 16, 26 classes"},
           {"csv/pendigits.tra", "7494 of 16, 10 classes"},
           {"optdigits/optdigits.tra", "3823 of 64, 10 classes"},
           {"optdigits/bitmaps-test.csv.gz", "1797 of 1024, 10 classes"},
           {"fann/soybean.train", "342 of 82, 19 classes"},
           {"fann/scaling.data", "1000 of 3, 0 classes"},
           {"fann/building.train", "2104 of 14, 0 classes"},
           {"fann/xor.data", "4 of 2, 2 classes"}}) {
    const Dataset data = read_dataset(std::array{data_folder() / name}, {});
    EXPECT_EQ(fmt::format("{} of {}, {} classes", data.patterns(), data.inputs.rows(), data.classes.size()),
              sizes);
  }
}

TEST_F(PublishedDatasets, GlassKeepsItsLabelsAndItsIndexOnlyIfTheNetworkCountsIt) {
  const Dataset data = read_dataset(std::array{data_folder() / "csv/glass.data"}, {.features = 10});
  EXPECT_EQ(data.inputs(0, 213), 214);
  EXPECT_THAT(data.classes, ElementsAre("1", "2", "3", "5", "6", "7"));
}

TEST_F(PublishedDatasets, IrisIsTheSameFromCsvAndNumPy) {
  const Dataset text = read_dataset(std::array{data_folder() / "csv/iris.csv"}, {});
  const Dataset binary = read_dataset(
      std::array{data_folder() / "npy/iris_f8.npy", data_folder() / "npy/iris_labels_i8.npy"}, {});
  EXPECT_TRUE(text.inputs == binary.inputs);
  EXPECT_TRUE(text.targets == binary.targets);
}

}  // namespace
}  // namespace dapsim::test
