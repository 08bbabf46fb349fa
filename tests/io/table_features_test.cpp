// Tables as people have them: text, gaps, ids, and headers that are hard to tell from data.
#include <functional>

#include <dapsim/io/dataset_file.hpp>
#include <dapsim/io/file/limits.hpp>

#include "io/samples.hpp"

namespace dapsim::test {
namespace {

using testing::AllOf;
using testing::ElementsAre;
using testing::HasSubstr;
using testing::IsEmpty;

std::string table_of(std::string text, Index rows, const std::function<std::string(Index)>& row) {
  for (Index i = 0; i < rows; ++i) text += row(i) + '\n';
  return text;
}

DataOptions after(const Dataset& data) {
  return {.features = data.inputs.rows(), .classes = data.classes, .trained = data.columns};
}

const std::string colours = "a,colour,label\n1,red,0\n2,blue,1\n6,red,0\n";
const std::string gappy = "label,a,b\n0,1,2\n1,,\n1,5,7\n";

TEST(Gaps, AtTheEndOfARowDoNotShortenIt) {
  EXPECT_EQ(read({"a,b,label,note\n1,2,0,x\n3,4,1,\n5,6,1,y\n"}, {.ignore_columns = {"note"}}).patterns(), 3);
  EXPECT_EQ(read({"a,label,note\n\"1\",0,\n3,1,\n"}, {.ignore_columns = {"note"}}).patterns(), 2);
  EXPECT_THAT(why({gappy}), AllOf(HasSubstr("1.csv:3: column 2 ('a') is empty"), HasSubstr("--missing drop"),
                                  HasSubstr("--missing mean")));
}

TEST(Gaps, AreDroppedWithTheirRowsOrFilledWithTheMean) {
  const Dataset dropped = read({gappy}, {.missing = Missing::drop});
  EXPECT_TRUE(holds(dropped.inputs, {{1, 2}, {5, 7}}));
  EXPECT_TRUE(holds(dropped.targets, {{1, 0}, {0, 1}}));
  EXPECT_THAT(dropped.warnings, ElementsAre(HasSubstr("left out 1 of 3 rows")));
  for (const char* gap : {"", "NA", "?", "NaN", "null", "#N/A", "None", "-"}) {
    EXPECT_TRUE(holds(read({fmt::format("1,a\n{},b\n4,b\n", gap)}, {.missing = Missing::mean}).inputs,
                      {{1}, {2.5F}, {4}}))
        << gap;
  }
  EXPECT_THAT(why({"a,b,label\n1,,0\n2,,1\n"}, {.missing = Missing::mean}),
              HasSubstr("column 2 ('b') has no values"));
  EXPECT_THAT(why({"a,b,label\n1,,0\n,2,1\n"}, {.missing = Missing::drop}), HasSubstr("every row"));
}

TEST(Gaps, InOtherTablesTakeTheMeansOfTraining) {
  DataOptions options = after(read({gappy}, {.missing = Missing::mean}));
  EXPECT_TRUE(holds(read({"b,a,label\n,100,0\n50,NA,1\n"}, options).inputs, {{100, 4.5F}, {3, 50}}));
  options.trained.means.clear();
  EXPECT_THAT(why({gappy}, options), HasSubstr("holds no means"));
}

TEST(Gaps, InTheLabelAreNeverFilledAndNeverCostAPrediction) {
  const std::string text = "a,label\n1,x\n2,\n3,y\n";
  EXPECT_THAT(why({text}), HasSubstr("--missing drop"));
  const Dataset data = read({text}, {.missing = Missing::mean});
  EXPECT_TRUE(holds(data.inputs, {{1}, {3}}));
  DataOptions options = after(data);
  options.labels_optional = true;
  EXPECT_EQ(read({text}, options).patterns(), 3);
  EXPECT_EQ(read({text}, options).targets.rows(), 0);
}

TEST(Categories, HaveAnInputEachInSortedOrderThroughAllTheFiles) {
  EXPECT_TRUE(holds(read({colours}).inputs, {{1, 0, 1}, {2, 1, 0}, {6, 0, 1}}));
  EXPECT_THAT(read({colours, "a,colour,label\n7,green,1\n"}).columns.categories,
              ElementsAre(IsEmpty(), ElementsAre("blue", "green", "red")));
  EXPECT_THAT(why({colours, npy("|u1", "1, 3", "\1\7\1")}), HasSubstr("must be a table of text"));
  EXPECT_THAT(why({colours}, {.features = 2}),
              AllOf(HasSubstr("--net 3:32:2"), HasSubstr("column 2 ('colour') takes 2")));
}

TEST(Categories, AreThoseOfTrainingAndAnUnseenValueSetsNoInput) {
  const DataOptions options = after(read({colours}));
  for (const char* text : {"colour,label,a\nRED,0,5\ngreen,1,7\n", "5,red,0\n7,green,1\n"}) {
    const Dataset data = read({text}, options);
    EXPECT_TRUE(holds(data.inputs, {{5, 0, 1}, {7, 0, 0}})) << text;
    EXPECT_THAT(data.warnings, ElementsAre(HasSubstr("such as 'green'")));
  }
}

TEST(Categories, AreNeverMadeOfNumbersUnlessAsked) {
  const std::string typo = "a,label\n1,0\n2O,1\n3,0\n";
  EXPECT_THAT(why({typo}),
              AllOf(HasSubstr("1.csv:3: column 1 ('a') holds '2O'"), HasSubstr("--categorical 1")));
  EXPECT_EQ(read({typo}, {.categorical_columns = {"a"}}).inputs.rows(), 3);
  for (const char* cells :
       {"$5;$6;$7", "5 kg;6 kg;7 kg", "5%;6%;7%", "1,234.5;2,345.5;3.5", "unknown;unknown;4"}) {
    std::string text = "b|a|label\n1|";
    for (const char* c = cells; *c != '\0'; ++c)
      text += *c == ';' ? std::string("|0\n2|") : std::string(1, *c);
    EXPECT_THAT(why({text + "|1\n"}), HasSubstr("not a number")) << cells;
  }
}

TEST(Categories, ThatAreSpeltAlmostAlikeAreRefusedUnlessAsked) {
  for (const char* twin : {"Male", "male.", "ｍａｌｅ"}) {
    const std::string text = fmt::format("sex,x,label\nmale,1,0\n{},2,1\n", twin);
    EXPECT_THAT(why({text}), HasSubstr("1.csv:3: column 1 ('sex') holds both"));
    EXPECT_EQ(read({text}, {.categorical_columns = {"sex"}}).inputs.rows(), 3);
  }
}

TEST(Categories, WithNumbersAmongTheirWordsDoNotMakeBlanksTheSeparator) {
  for (const char* text :
       {"size,class\n\"10 by 20, or 30\",a\nnone,b\nbig,a\n", "size\tclass\n10 by 20\ta\nnone\tb\nbig\ta\n"})
    EXPECT_EQ(read({text}).inputs.rows(), 3) << text;
}

TEST(Categories, LeaveTheLabelToBeNamed) {
  EXPECT_THAT(why({"kind,mass,sex\noak,1,f\nelm,2,m\n"}), HasSubstr("--label-column and its name: 'kind'"));
  EXPECT_THAT(why({"lived,sex,class,age\n0,f,First,3\n1,m,Third,4\n"}), HasSubstr("--label-column"));
}

TEST(Categories, HaveALimit) {
  const auto places = [](Index count) {
    return table_of("place,label\n", 3 * count, [](Index i) { return fmt::format("p{},{}", i / 3, i % 2); });
  };
  EXPECT_EQ(read({places(max_categories)}).inputs.rows(), max_categories);
  EXPECT_THAT(why({places(max_categories + 1)}), HasSubstr("limit of 1000 categories"));
}

TEST(Names, AreLeftOutAndSoAreTheirGaps) {
  for (const Index rows : {Index{40}, 3 * max_categories}) {
    const Dataset data = read({table_of("name,x,label\n", rows, [](Index i) {
      return fmt::format("{},{},{}", i % 9 == 8 ? "" : fmt::format("Ann {}", i), i % 7, i % 2);
    })});
    EXPECT_THAT(data.columns.roles, ElementsAre(Role::distinct, Role::feature, Role::label));
    EXPECT_EQ(data.patterns(), rows);
  }
}

TEST(RowNumbers, AreNotAFeatureUnlessAloneOrTheNetworkCountsThem) {
  const std::string counted =
      table_of("", 30, [](Index i) { return fmt::format("{},{},{}", i + 1, i % 7, i / 15); });
  EXPECT_EQ(read({counted}).inputs.rows(), 1);
  EXPECT_EQ(read({counted, counted}).inputs.rows(), 1);
  EXPECT_TRUE(holds(read({"900,3,1\n"}, after(read({counted}))).inputs, {{3}}));
  EXPECT_EQ(read({counted}, {.features = 2}).inputs.rows(), 2);
  EXPECT_EQ(read({counted}, {.ignore_columns = {"2"}}).inputs(0, 29), 30);
  EXPECT_EQ(read({"x,PassengerId,label\n1,907,0\n1,12,1\n2,450,0\n"}).inputs.rows(), 1);
  EXPECT_EQ(read({table_of("year,x,label\n", 30,
                           [](Index i) { return fmt::format("{},{},{}", 1990 + i, i % 7, i % 2); })})
                .inputs.rows(),
            2);
}

TEST(Header, OfNumbersIsKnownByANameBesideThemOrElseRefused) {
  for (const char* rows : {"0.1,0.5,0.2,oak\n0.3,0.2,0.9,elm\n", "1,5,2,oak\n3,2,9,elm\n"})
    EXPECT_THAT(read({std::string("400,410,420,species\n") + rows}).classes, ElementsAre("elm", "oak"));
  const std::string years = "2019,2020,2021,2022\n0.1,0.5,0.2,0.3\n0.3,0.2,0.9,0.4\n";
  EXPECT_THAT(why({years}), AllOf(HasSubstr("1.csv:1:"), HasSubstr("--header or --no-header")));
  EXPECT_EQ(read({years}, {.header = false}).patterns(), 3);
  const Dataset data = read({years}, {.header = true});
  EXPECT_EQ(data.patterns(), 2);
  EXPECT_EQ(read({years}, after(data)).patterns(), 2);
}

TEST(Header, OfATableOfTextIsTheRowWhoseWordsDoNotComeAgain) {
  const std::string rows = "p,x,s\ne,b,y\ne,x,s\np,b,y\n";
  for (const char* top : {"", "kind,cap,skin\n", "Fungi,,\nkind,cap,skin\n"})
    EXPECT_EQ(read({top + rows}, {.label_column = "first"}).patterns(), 4) << top;
  EXPECT_THAT(why({"a,b\nc,d\ne,f\n"}), HasSubstr("--header or --no-header"));
  EXPECT_THAT(why({"class,cap,skin\n" + rows + "class,cap,skin\n" + rows}),
              HasSubstr("1.csv:6: this row repeats"));
  DataOptions options = after(read({rows}, {.label_column = "first"}));
  options.labels_optional = true;
  EXPECT_TRUE(holds(read({"x,y\n"}, options).inputs, {{0, 1, 0, 1}}));
}

TEST(Header, OfNumbersLikeThoseBelowIsNotMadeAClass) {
  const std::string rows = "300,500,oak\n900,20,elm\n410,700,oak\n5,400,elm\n";
  EXPECT_THAT(why({"400,410,species\n" + rows}), HasSubstr("--header or --no-header"));
  EXPECT_EQ(read({"400,410,species\n" + rows}, {.header = true}).classes.size(), 2);
  EXPECT_EQ(read({"400,410,elm\n" + rows}).patterns(), 5);
  const Dataset three = read({"400,410,ash\n" + rows}, {.header = false});
  EXPECT_EQ(read({"400,410,ash\n" + rows}, after(three)).patterns(), 5);
}

TEST(Header, OfNumbersAboveTextTakesNoRowWithIt) {
  const std::string text = "1,2,3\ny,n,left\nn,n,right\ny,y,left\nn,y,right\n";
  for (const std::optional<bool> header : {std::optional<bool>(), std::optional(true)}) {
    const Dataset data = read({text}, {.label_column = "last", .header = header});
    EXPECT_EQ(data.patterns(), 4);
    EXPECT_THAT(data.columns.names, ElementsAre("1", "2", "3"));
  }
}

TEST(Header, WithNoNameForItsLastColumnStillNamesTheOthers) {
  const DataOptions options = after(read({"a,b,\n1,2,0\n3,4,1\n"}));
  EXPECT_TRUE(holds(read({"b,a,\n6,5,1\n"}, options).inputs, {{5, 6}}));
}

TEST(Header, OfTrainingIsKnownInAnyLetterCase) {
  DataOptions options = after(read({"sky,wind,class\nsun,low,a\nrain,high,b\n"}));
  options.labels_optional = true;
  EXPECT_TRUE(holds(read({"Wind,Sky\nlow,rain\n"}, options).inputs, {{1, 0, 0, 1}}));
}

TEST(Gaps, ThatOutnumberTheNumbersDoNotMakeThemText) {
  for (const char* gap : {"-", "None", "."}) {
    const std::string text = fmt::format("a,label\n2,0\n{0},1\n{0},0\n{0},1\n4,1\n", gap);
    EXPECT_TRUE(holds(read({text}, {.missing = Missing::mean}).inputs, {{2}, {3}, {3}, {3}, {4}})) << gap;
  }
}

TEST(Gaps, WhereATestSetHasNoLabelsPointToPrediction) {
  EXPECT_THAT(why({"a,colour\n1,red\n"}, after(read({colours}))), HasSubstr("'dapsim predict'"));
}

TEST(Categories, AreNotMadeOfMeasurementsWithManySlips) {
  const std::string text = table_of("x,dose,label\n", 60, [](Index i) {
    return fmt::format("{},{}{}.5,{}", i % 7, i % 4 == 3 ? "<" : "", i, i % 2);
  });
  EXPECT_THAT(why({text}), HasSubstr("1.csv:5: column 2 ('dose') holds '<3.5'"));
}

TEST(Categories, OfWholeNumbersAreFoundWithOrWithoutAPoint) {
  const std::string whole = "deck,label\n1,a\n3,b\n";
  const std::string pointed = "deck,label\n1.0,a\n3.0,b\n";
  const DataOptions options{.categorical_columns = {"deck"}};
  EXPECT_TRUE(holds(read({pointed}, after(read({whole}, options))).inputs, {{1, 0}, {0, 1}}));
  EXPECT_TRUE(holds(read({whole}, after(read({pointed}, options))).inputs, {{1, 0}, {0, 1}}));
}

TEST(Header, NeverTakesInARowOfGapsBelowIt) {
  EXPECT_EQ(read({"x,label\nNone,a\n1,b\n2,c\n"}, {.missing = Missing::mean}).patterns(), 3);
  EXPECT_EQ(read({"label,x,y\na,,\nb,1,2\nc,3,4\n"}, {.missing = Missing::mean}).patterns(), 3);
}

TEST(Header, OrATitleIsSkippedInPredictionAsItWasInTraining) {
  const std::string text = "Trees,,\noak,1,2\nelm,3,4\n";
  DataOptions options = after(read({text}));
  options.labels_optional = true;
  EXPECT_EQ(read({text}, options).patterns(), 2);
}

TEST(Header, MayFollowLinesThatAreSkipped) {
  const std::string text = "7;8\n1,2,a\n3,4,b\n";
  EXPECT_THAT(why({text}), HasSubstr("--skip-rows 1"));
  EXPECT_EQ(read({text}, {.skip_rows = 1}).patterns(), 2);
  EXPECT_THAT(why({text}, {.skip_rows = 9}), HasSubstr("leaves nothing"));
}

TEST(Labels, OfManyWholeNumbersAreClassesOnlyIfNumberedAsClassesAre) {
  const auto table = [](const char* header, Index first) {
    return table_of(header, 750, [&](Index i) { return fmt::format("{},{}", i % 7, first + i % 75); });
  };
  for (const std::string& ages : {table("x,age\n", 18), table("", 18), table("x,age\n", 0)})
    EXPECT_THAT(why({ages}), HasSubstr("--task regression"));
  EXPECT_EQ(read({table("", 0)}).classes.size(), 75);
  EXPECT_EQ(read({table("x,label\n", 1)}).classes.size(), 75);
}

TEST(Accents, AreTheSameComposedOrCombining) {
  const Dataset data = read({"x,label\ne\u0301,caf\u00E9\n\u00E9,cafe\u0301\na,tea\n"});
  EXPECT_THAT(data.classes, ElementsAre("caf\u00E9", "tea"));
  EXPECT_EQ(data.inputs.rows(), 2);
  EXPECT_TRUE(holds(read({"0,caf\u00E9\n0,cafe\u0301\n"}, {.classes = {"cafe\u0301", "caf\u00E9"}}).targets,
                    {{0, 1}, {1, 0}}));
}

TEST(Arff, IsReadWithItsNamesQuotesAndComments) {
  const std::string top =
      "% trees\n@RELATION trees\n\n@attribute 'age band' {'<5', 'it\\'s, old'}\n@attribute girth REAL % cm\n"
      "@attribute kind{oak,elm}\n@data\n";
  const Dataset data = read({top + "'<5',1.5,oak\n% it's a remark, 1\n'it\\'s, old', 2, elm % another\n"});
  EXPECT_TRUE(holds(data.inputs, {{1, 0, 1.5F}, {0, 1, 2}}));
  EXPECT_THAT(data.classes, ElementsAre("elm", "oak"));
  EXPECT_THAT(data.columns.names, ElementsAre("age band", "girth", "kind"));
  EXPECT_THAT(why({top + "{1 2.5, 2 oak}\n"}), HasSubstr("sparse ARFF"));
  EXPECT_THAT(why({top + "'<5',1\n"}), HasSubstr("declares 3 attributes"));
}

TEST(RandomTables, KeepEachRowBesideItsLabelWhereverTheGapsFall) {
  std::mt19937 random(5);
  for (int trial = 0; trial < 60; ++trial) {
    const Missing missing = trial % 2 == 0 ? Missing::drop : Missing::mean;
    std::string text = "x,zone,target\n0.5,Zone 0 a,0.5\n1.5,Zone 1 a,1.5\n";
    Index kept = 2;
    for (Index row = 2 + random() % 300; row > 1; --row) {
      const auto gap = random() % 8;
      text += fmt::format("{},{},{}\n", gap == 0 ? "" : fmt::format("{}.5", row),
                          gap == 1 ? "?" : fmt::format("Zone {} a", row % 2),
                          gap == 2 ? "" : fmt::format("{}.5", row));
      if (gap > 2 || (gap < 2 && missing == Missing::mean)) ++kept;
    }
    const Dataset data = read({text, text}, {.missing = missing});
    ASSERT_EQ(data.patterns(), 2 * kept) << text;
    ASSERT_EQ(data.targets.cols(), 2 * kept);
    for (Index i = 0; i < data.patterns(); ++i) {
      const float target = data.targets(0, i);
      ASSERT_TRUE(data.inputs(0, i) == target ||
                  (missing == Missing::mean && data.inputs(0, i) == data.columns.means[0]));
      ASSERT_EQ(data.inputs(2 - static_cast<Index>(target) % 2, i), 0);
    }
    EXPECT_TRUE(read({text, text}, after(data)).inputs == data.inputs);
  }
}

}  // namespace
}  // namespace dapsim::test
