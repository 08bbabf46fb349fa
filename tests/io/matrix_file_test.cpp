#include <bit>
#include <cmath>

#include <dapsim/io/file/limits.hpp>
#include <dapsim/io/matrix_file.hpp>
#include <dapsim/io/table/row_reader.hpp>

#include "io/samples.hpp"

namespace dapsim::test {
namespace {

using namespace std::string_literals;
using testing::ElementsAre;
using testing::HasSubstr;

Matrix matrix_in(std::string_view bytes) { return read_matrix(TempFolder().write("m.csv", bytes)); }

void expect_refused(std::initializer_list<std::pair<std::string, std::string>> cases) {
  for (const auto& entry : cases) {
    EXPECT_THAT(refusal([&] { matrix_in(entry.first); }), HasSubstr(entry.second))
        << entry.first.substr(0, 80);
  }
}

TEST(RowReader, GivesEachRowItsFieldsAndTheLineOnWhichItStarts) {
  const TempFolder folder;
  InputFile file(folder.write("t.csv", "\uFEFFLayer, M,\r\n,,\r\n\"a,\"\"b\"\"\nc\" , 32,,\rlast,,1"));
  std::vector<std::string> seen;
  for (RowReader rows(file); rows.next();) {
    seen.push_back(std::to_string(rows.place().line));
    for (const std::string_view field : rows.fields()) seen.back().append("|").append(field);
  }
  EXPECT_THAT(seen, ElementsAre("1|Layer|M", "3|a,\"b\"\nc|32", "5|last||1"));
}

TEST(RowReader, CountsACrLfOnceWhereverItFallsInTheBuffer) {
  const TempFolder folder;
  constexpr Index lines = 700'000;
  std::string text;
  for (Index i = 0; i < lines; ++i) text += "1\r\n";
  InputFile file(folder.write("t.csv", text));
  RowReader rows(file, ',');
  while (rows.next()) {
  }
  EXPECT_EQ(rows.place().line, lines);
}

TEST(TextMatrix, IsTheSameHoweverItWasSaved) {
  const Matrix clean{{1.5F, -2, 3}, {4, 0.25F, 600}};
  for (const std::string& text : std::initializer_list<std::string>{
           "1.5,-2,3\n4,0.25,600\n", "\uFEFF1.5,-2,3\r\n4,0.25,600", "1.5,-2,3\r4,0.25,600\r",
           "1.5\t-2\t3\n4\t0.25\t600\n", "1,5;-2;3\n4;0,25;600\n", "1,5 -2 3\n4 0,25 600\n",
           "1.5|-2|3\n4|0.25|600\n", "  1.5   -2\t3\n  4 .25 6E2\n", "\"1,5\",\"-2\",3\n4,\"0,25\",600\n",
           "+1.5, \u22122,\u00A03\n4.,\t0.25 ,600\n", "\n1.5,-2,3,\n,,,\n\n4,0.25,600,\n",
           "2024 results\n\na,b,c\ncm,cm,cm\n1.5,-2,3\n4,0.25,600\n",
           "Year,2024\na,b,c\n1.5,-2,3\n4,0.25,600\n", "Results for 2024\n1.5 -2 3\n4 0.25 600\n",
           "sep=;\n1.5;-2;3\n4;0.25;600\n", "# 2 rows\n1.5 -2 3\n# 7 8 9\n4 0.25 600\n",
           ",0,1,2\n0,1.5,-2,3\n1,4,0.25,600\n", "Title\n,,1.5,-2,3\n,,4,0.25,600\n",
           gzipped("1.5,-2,3\n4,0.25,600\n")}) {
    EXPECT_TRUE(matrix_in(text) == clean) << text;
  }
}

TEST(TextMatrix, MayBeOneRowOrOneColumn) {
  EXPECT_TRUE(matrix_in("0 1 2 3") == (Matrix{{0, 1, 2, 3}}));
  EXPECT_TRUE(matrix_in("x\n1\n2.5\n") == (Matrix{{1}, {2.5F}}));
}

TEST(TextMatrix, NeverLosesADamagedFirstRowAsAHeader) {
  expect_refused({{"1,2\n3,4,5\n6,7,8\n", "m.csv:1: 2 values, but the rows below have 3"},
                  {"oops,2,3\n4,5,6\n7,8,9\n", "m.csv:1: column 1 holds 'oops'"},
                  {"?,NA,nan\n4,5,6\n7,8,9\n", "m.csv:1: column 1 holds '?', a missing"},
                  {"1;2;3\n4,5,6\n7,8,9\n", "m.csv:1: 1 value"},
                  {"5%,6%\n4,5\n7,8\n", "m.csv:1: column 1 holds '5%'"},
                  {"0,1,2,3\n.5,.5,.5,.5\n", "could be a header or data"}});
}

TEST(TextMatrix, IsRefusedWithTheLineAndTheCause) {
  expect_refused({{"1,2,3\n\n4,5\n", "m.csv:3: 2 values, but the rows above have 3"},
                  {"a,b,c\n1,,3\n", "m.csv:2: column 2 ('b') is empty"},
                  {"a,b,c\n1,2\n3,4\n", "the header on line 1 names 3 columns"},
                  {"a,b,c\n1,2,\n", "m.csv:2: column 3 ('c') is empty"},
                  {"1.5,2\n3,inf\n", "missing or infinite"},
                  {"1.5,2\n3,1e39\n", "beyond a float"},
                  {"\"1,234\",5\n", "could mark decimals or thousands"},
                  {"1,5;2\n1.234;3\n", "disagree on the decimal mark"},
                  {"1,2\n\"3,4\n5,6\n", "m.csv:2: a double quote opens here"},
                  {"\xFF\xFE"
                   "1\0,\0"s,
                   "UTF-16"},
                  {"a,b\n", "holds a number"},
                  {"", "empty"}});
  EXPECT_THAT(refusal([] { read_matrix("no/such.csv"); }), HasSubstr("No such file"));
  EXPECT_THAT(refusal([] { read_matrix("."); }), HasSubstr("folder"));
}

TEST(Limits, StopAFileBeforeItTakesTheMachine) {
  const std::string whole = gzipped("1,2\n3,4\n");
  std::string wide;
  for (Index i = 0; i <= max_columns; ++i) wide += "0,";
  expect_refused({{whole.substr(0, whole.size() - 4), "cut short"},
                  {gzipped(std::string(2 * expansion_allowance_bytes, '\n')), "unpacks to more than"},
                  {std::string(max_line_bytes + 1, '1'), "longer than the limit"},
                  {wide, "more than the limit"},
                  {npy("<f4", "1000000000, 1", ""), "cut short"},
                  {gzipped(npy("<f4", "1000000000, 1", "")), "cut short"},
                  {npy("<f4", "4294967296, 4294967296", ""), "more than the limit"},
                  {"%%MatrixMarket matrix coordinate real general\n40000 40000 0\n", "more than the limit"}});
}

TEST(BinaryMatrix, HasAnyRealTypeAndEitherOrder) {
  EXPECT_TRUE(matrix_in(npy("|i1", "2,", "\1\xFF")) == (Matrix{{1}, {-1}}));
  EXPECT_TRUE(matrix_in(npy(">u2", "1L, 2L", "\1\2\xFF\xFF")) == (Matrix{{258, 65535}}));
  EXPECT_TRUE(matrix_in(npy("<f2", "1, 2", "\0\xC1\1\0"s)) == (Matrix{{-2.5F, 0x1p-24F}}));
  EXPECT_TRUE(matrix_in(npy("|u1", "2, 3", "\1\2\3\4\5\6", "True")) == (Matrix{{1, 3, 5}, {2, 4, 6}}));
  EXPECT_TRUE(matrix_in(idx(0x0D, {1, 1}, "\x3F\xC0\0\0"s)) == (Matrix{{1.5F}}));
  EXPECT_TRUE(matrix_in(idx(0x0B, {1}, "\xFF\xFE")) == (Matrix{{-2}}));
}

TEST(BinaryMatrix, IsRefusedWithTheCause) {
  expect_refused({{npy("<c8", "1,", "12345678"), "not a real number"},
                  {npy("<f4", "2,", "\0\0\0\0\0\0\xC0\x7F"s), "row 2: value 1 is NaN"},
                  {npy(">f8", "1,", "\x7E\0\0\0\0\0\0\0"s), "beyond a float"},
                  {npy("|u1", "1, 1, 1", "\1"), "3 dimensions"},
                  {npy("|u1", "0, 3", ""), "empty"},
                  {npy("|u1", "3,", "\1\2"), "cut short"},
                  {npy("|u1", "1,", "\1\2"), "more bytes follow"},
                  {npy("|u1", "-1,", ""), "damaged"}});
}

TEST(MatrixMarket, FillsInZerosAndTheOtherTriangle) {
  EXPECT_TRUE(matrix_in("%%MatrixMarket matrix array real general\n2 2\n1\n2\n3\n4\n") ==
              (Matrix{{1, 3}, {2, 4}}));
  EXPECT_TRUE(matrix_in("%%MatrixMarket matrix array real symmetric\n2 2\n1\n2\n3\n") ==
              (Matrix{{1, 2}, {2, 3}}));
  EXPECT_TRUE(matrix_in("%%MatrixMarket MATRIX Coordinate Real skew-symmetric\n% note\n\n2 2 1\n2 1 5\n") ==
              (Matrix{{0, -5}, {5, 0}}));
  EXPECT_TRUE(matrix_in("%%MatrixMarket matrix coordinate pattern general\n1 2 1\n1 2\n") ==
              (Matrix{{0, 1}}));
}

TEST(MatrixMarket, IsRefusedWithTheLineAndTheCause) {
  const std::string banner = "%%MatrixMarket matrix coordinate real general\n";
  expect_refused({{banner + "2 2 1\n3 1 5\n", "m.csv:3: the row is '3', but must be from 1 to 2"},
                  {banner + "2 2 2\n1 1 5\n", "ends after 1 of its 2 entries"},
                  {banner + "2 2 1\n1 1 5\n2 2 5\n", "more entries"},
                  {banner + "2 2 2\n1 1 5\n1 1 6\n", "m.csv:4: row 1, column 1 already has a value"},
                  {"Title\n" + banner + "2 2 1\n1 1 5\n", "banner"},
                  {"%%MatrixMarket matrix array complex general\n", "complex"}});
}

TEST(WrittenMatrix, ReadsBackBitForBitInEveryFormat) {
  const TempFolder folder;
  std::mt19937 random(1);
  for (int trial = 0; trial < 20; ++trial) {
    const Index rows = 1 + random() % 9;
    Matrix matrix(rows, 1 + random() % 9, trial % 2 == 0 ? Order::by_rows : Order::by_columns);
    for (float& value : matrix.values()) {
      value = std::bit_cast<float>(static_cast<std::uint32_t>(random()));
      if (!std::isfinite(value)) value = -0.0F;
    }
    for (const char* name : {"m.csv", "m.TSV", "m.Npy"}) {
      write_matrix(folder / name, matrix);
      EXPECT_TRUE(read_matrix(folder / name) == matrix) << name << ", trial " << trial;
    }
  }
}

TEST(WrittenMatrix, HasTheFewestDigitsAndNeedsAKnownExtension) {
  const TempFolder folder;
  write_matrix(folder / "m.csv", Matrix{{0.1F, -2}, {1e20F, 0}});
  EXPECT_EQ(contents(folder / "m.csv"), "0.1,-2\n1e+20,0\n");
  EXPECT_THAT(refusal([] { check_matrix_output("m.xlsx"); }), HasSubstr(".csv, .tsv or .npy"));
}

TEST(DamagedMatrix, IsReadOrRefusedAndNothingWorse) {
  const TempFolder folder;
  std::mt19937 random(2);
  for (const std::string& sample :
       {"T\n,a,\"b\"\n0,1.5,2\n1,3,4\n"s, npy("<i2", "2, 1", "abcd", "True"), idx(8, {2, 2}, "abcd"),
        "%%MatrixMarket matrix coordinate real symmetric\n2 2 2\n1 1 5\n2 1 6\n"s}) {
    for (int trial = 0; trial < 300; ++trial)
      refusal([&] { read_matrix(folder.write("m", damaged(sample, random))); });
  }
}

using PublishedMatrices = WithTestData;

TEST_F(PublishedMatrices, FromNumPyAreTheSameInEveryTypeAndOrder) {
  const Matrix iris = read_matrix(data_folder() / "npy/iris_f4.npy");
  EXPECT_EQ(iris(149, 3), 1.8F);
  for (const char* name : {"f4_fortran", "f4_v2", "f8", "f8_bigendian"}) {
    EXPECT_TRUE(read_matrix(data_folder() / fmt::format("npy/iris_{}.npy", name)) == iris) << name;
  }
  EXPECT_NEAR(read_matrix(data_folder() / "npy/iris_f2.npy")(149, 3), 1.8, 0x1p-11);

  const TempFolder folder;
  write_matrix(folder / "iris.npy", iris);
  EXPECT_EQ(contents(folder / "iris.npy"), contents(data_folder() / "npy/iris_f4.npy"));
}

TEST_F(PublishedMatrices, InMatrixMarketEqualTheirExpandedForms) {
  for (const char* name : {"array_symmetric", "array_skew-symmetric", "coordinate_symmetric_row",
                           "coordinate_skew_symmetric_row", "coordinate_pattern_symmetric_row"}) {
    const std::string stem = data_folder() / "matrix-market" / name;
    EXPECT_TRUE(read_matrix(stem + ".mtx") == read_matrix(stem + "_general.mtx")) << name;
  }
}

}  // namespace
}  // namespace dapsim::test
