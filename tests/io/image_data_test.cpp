#include <dapsim/io/dataset_file.hpp>

#include "io/samples.hpp"

namespace dapsim::test {
namespace {

using namespace std::string_literals;
using testing::ElementsAre;
using testing::HasSubstr;

constexpr Index pixels = 3072;
constexpr std::string_view ten_names = "j\ni\nh\ng\nf\ne\nd\nc\nb\na\n\n";

std::string batch(std::initializer_list<char> labels, char pixel = '\xC8') {
  std::string bytes;
  for (const char label : labels) bytes += label + std::string(pixels, pixel);
  return bytes;
}

class ImageData : public testing::Test {
 protected:
  Dataset read(std::initializer_list<std::string> files, const DataOptions& options = {}) const {
    std::vector<std::filesystem::path> paths;
    for (const std::string& bytes : files) paths.push_back(folder.write(std::to_string(paths.size()), bytes));
    return read_dataset(paths, options);
  }

  std::string why(std::initializer_list<std::string> files, const DataOptions& options = {}) const {
    return refusal([&] { read(files, options); });
  }

  /// One image whose values count up from 0.
  std::vector<float> read_counting(std::string_view shape, const ImageShape& image) const {
    std::string body;
    while (body.size() < image.size()) body += static_cast<char>(body.size());
    const Dataset data =
        read({npy("|u1", shape, body)}, {.features = image.size(), .labels_optional = true, .image = image});
    return {data.inputs.values().begin(), data.inputs.values().end()};
  }

  TempFolder folder;
};

TEST_F(ImageData, RandomCifarBatchesJoinInOrderGzippedOrNot) {
  std::mt19937 random(1);
  for (int trial = 0; trial < 20; ++trial) {
    const Index count = 10 + random() % 30;
    std::string bytes;
    for (Index i = 0; i < count * (pixels + 1); ++i)
      bytes += static_cast<char>(i % (pixels + 1) == 0 ? i / (pixels + 1) % 10 : random());
    const Index cut = (1 + random() % (count - 1)) * (pixels + 1);
    const Dataset data = read({bytes.substr(0, cut), gzipped(bytes.substr(cut))});
    ASSERT_EQ(data.patterns(), count);
    for (Index pattern = 0; pattern < count; ++pattern) {
      ASSERT_EQ(data.targets(pattern % 10, pattern), 1);
      for (Index i = 0; i < pixels; ++i)
        ASSERT_EQ(data.inputs(i, pattern), static_cast<unsigned char>(bytes[pattern * (pixels + 1) + 1 + i]));
    }
  }
}

TEST_F(ImageData, CifarIsNotConfusedWithIdxOrText) {
  std::string like_idx = batch({0, 1});
  like_idx.replace(1, 3, "\0\x08\3"s);
  EXPECT_EQ(read({like_idx}).inputs.rows(), pixels);
  const std::string like_cifar = idx(0x08, {1, 3061}, std::string(3061, '\0'));
  EXPECT_EQ(read({like_cifar}, {.features = 3061, .labels_optional = true}).inputs.rows(), 3061U);
  const std::string row = fmt::format("{:{}}\n", "\t1\t2", pixels);
  EXPECT_EQ(read({row + row}, {.label_column = "none"}).inputs.rows(), 2U);
}

TEST_F(ImageData, ADamagedCifarBatchIsRefusedAtItsRecord) {
  const std::string start = batch({0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 0, 1, 2, 3, 4, 5});
  EXPECT_THAT(why({start + "\1ab"}), HasSubstr("17: the file is cut short"));
  EXPECT_THAT(why({start.substr(0, 2 * pixels)}), HasSubstr("row 2: the file is cut short: a CIFAR-10"));
  EXPECT_THAT(why({start.substr(0, 100)}), HasSubstr("row 1: the file is cut short, or in no format"));
  EXPECT_THAT(why({start + batch({10})}), HasSubstr("17: the label is 10"));
  EXPECT_THAT(why({start}, {.label_column = "last"}), HasSubstr("leave out --label-column"));
  EXPECT_THAT(why({start}, {.image = ImageShape{1, 96, 32}}),
              HasSubstr("3x32x32, but the network takes 1x96x32"));
}

TEST_F(ImageData, CifarsClassesAreNamedInTheOrderOfTheirNumbers) {
  folder.write("batches.meta.txt", std::string(ten_names));
  EXPECT_THAT(read({batch({9, 0, 2})}).classes, ElementsAre("j", "h", "a"));
  folder.write("batches.meta.txt", "a\nb\n");
  EXPECT_THAT(why({batch({9, 0})}), HasSubstr("batches.meta.txt: it must name 10 different classes"));
}

TEST_F(ImageData, CifarsNamesAndNumbersMatchEachOther) {
  const DataOptions named{.features = pixels, .classes = {"j", "i", "h", "g", "f", "e", "d", "c", "b", "a"}};
  const DataOptions numbered{.features = pixels,
                             .classes = {"0", "1", "2", "3", "4", "5", "6", "7", "8", "9"}};
  EXPECT_EQ(read({batch({7})}, named).targets(7, 0), 1);
  EXPECT_EQ(
      read({idx(0x08, {1, 3, 32, 32}, std::string(pixels, 'x')), idx(0x08, {1}, "\7")}, named).targets(7, 0),
      1);
  folder.write("batches.meta.txt", std::string(ten_names));
  for (const DataOptions& options : {named, numbered}) {
    const Dataset data = read({batch({7})}, options);
    EXPECT_EQ(data.classes, options.classes);
    EXPECT_EQ(data.targets(7, 0), 1);
  }
}

TEST_F(ImageData, ChannelsComeFirstHoweverTheyWereSaved) {
  for (const char* shape : {"1, 2, 1, 3", "1, 6"})
    EXPECT_THAT(read_counting(shape, {2, 1, 3}), ElementsAre(0, 1, 2, 3, 4, 5));
  EXPECT_THAT(read_counting("1, 1, 3, 2", {2, 1, 3}), ElementsAre(0, 2, 4, 1, 3, 5));
  for (const char* shape : {"1, 2, 3", "1, 1, 2, 3", "1, 2, 3, 1"})
    EXPECT_THAT(read_counting(shape, {1, 2, 3}), ElementsAre(0, 1, 2, 3, 4, 5));
}

TEST_F(ImageData, AShapeThatFitsNeitherOrderOrBothIsRefused) {
  EXPECT_THAT(refusal([&] { read_counting("1, 3, 2", {1, 2, 3}); }),
              HasSubstr("its images are 3x2, but the network takes 1x2x3"));
  EXPECT_THAT(refusal([&] { read_counting("1, 2, 2, 2", {2, 2, 2}); }), HasSubstr("first or last"));
}

}  // namespace
}  // namespace dapsim::test
