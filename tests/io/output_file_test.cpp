#include <unistd.h>

#include <dapsim/io/file/output_file.hpp>

#include "io/samples.hpp"

namespace dapsim::test {
namespace {

namespace fs = std::filesystem;
using testing::HasSubstr;

void write_new(std::ostream& out) { out << "ne" << 'w'; }

TEST(OutputFile, ReplacesAnEarlierFileAndKeepsItsPermissions) {
  const TempFolder folder;
  const fs::path path = folder.write("out", "earlier");
  const fs::perms owner_only = fs::perms::owner_read | fs::perms::owner_write;
  fs::permissions(path, owner_only);
  write_file(path, write_new);
  EXPECT_EQ(contents(path), "new");
  EXPECT_EQ(fs::status(path).permissions(), owner_only);
}

TEST(OutputFile, ThatFailsLeavesTheEarlierFileAndNothingElse) {
  const TempFolder folder;
  const fs::path path = folder.write("out", "earlier");
  const auto fail_part_way = [](std::ostream& out) { (out << "half").setstate(std::ios::badbit); };
  EXPECT_THROW(write_file(path, fail_part_way), RunError);
  EXPECT_THROW(write_file(path, [](std::ostream&) { throw OverflowError(); }), OverflowError);
  EXPECT_EQ(contents(path), "earlier");
  EXPECT_EQ(std::distance(fs::directory_iterator(folder.path()), {}), 1);
}

TEST(OutputFile, ThatCannotTakeItsNameIsKeptUnderAnother) {
  const TempFolder folder;
  const auto block_the_name = [&](std::ostream& out) {
    fs::create_directory(folder / "out.csv");
    write_new(out);
  };
  EXPECT_THAT(
      [&] { write_file(folder / "out.csv", block_the_name); },
      testing::ThrowsMessage<RunError>(HasSubstr("The result is in " + (folder / "out.new.csv").native())));
  EXPECT_EQ(contents(folder / "out.new.csv"), "new");
}

TEST(OutputFile, FollowsALinkEvenToAFileThatDoesNotExistYet) {
  const TempFolder folder;
  fs::create_symlink("real", folder / "link");
  write_file(folder / "link", write_new);
  EXPECT_TRUE(fs::is_symlink(folder / "link"));
  EXPECT_EQ(contents(folder / "real"), "new");
}

TEST(OutputFile, GoesStraightToAStream) {
  testing::internal::CaptureStdout();
  write_file("/dev/stdout", write_new);
  EXPECT_EQ(testing::internal::GetCapturedStdout(), "new");
  if (!fs::is_character_file("/dev/full")) GTEST_SKIP() << "there is no /dev/full to stand for a full disk";
  EXPECT_THROW(write_file("/dev/full", write_new), RunError);
}

TEST(OutputFile, IsCheckedBeforeTheWork) {
  const TempFolder folder;
  const std::array inputs{folder.write("in", "data")};
  const auto why = [&](const fs::path& output) { return refusal([&] { check_output(output, inputs); }); };
  fs::create_symlink("in", folder / "link");
  EXPECT_NO_THROW(check_output(folder / "out", inputs));
  EXPECT_THAT(why(folder / "link"), HasSubstr("also an input"));
  EXPECT_THAT(why(folder / "missing/out"), HasSubstr("there is no folder"));
  EXPECT_THAT(why(folder.path()), HasSubstr("it is a folder"));

  if (geteuid() == 0) return;  // root may write anywhere
  fs::create_directory(folder / "locked");
  fs::permissions(folder / "locked", fs::perms::owner_read | fs::perms::owner_exec);
  EXPECT_THAT(why(folder / "locked/out"), HasSubstr("not writable"));
}

TEST(CsvField, IsQuotedWhenItMustBeAndIsNeverAFormula) {
  for (const char* plain : {"cat", "-1", "+2.5e3", "-", "é"}) EXPECT_EQ(csv_field(plain), plain);
  EXPECT_EQ(csv_field("a,\"b\""), "\"a,\"\"b\"\"\"");
  EXPECT_EQ(csv_field("=1+1"), "'=1+1");
  EXPECT_EQ(csv_field("-1+1"), "'-1+1");
  EXPECT_EQ(csv_field("\t@x"), "\"'\t@x\"");
}

}  // namespace
}  // namespace dapsim::test
