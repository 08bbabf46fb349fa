#include <dapsim/io/file/output_file.hpp>

#include <cerrno>
#include <cstdio>
#include <memory>
#include <ostream>
#include <random>

#include <fmt/format.h>
#include <unistd.h>

#include <dapsim/io/file/place.hpp>
#include <dapsim/io/text/number.hpp>
#include <dapsim/simulator/base/error.hpp>

namespace dapsim {
namespace {

namespace fs = std::filesystem;

using Write = std::function<void(std::ostream&)>;
using File = std::unique_ptr<std::FILE, int (*)(std::FILE*)>;

std::string cannot_write() { return "cannot write it: " + std::generic_category().message(errno); }

[[noreturn]] void fail_to_write(const fs::path& path) {
  const std::string reason = cannot_write();
  throw RunError(fmt::format("{}: {}", path.native(), reason));
}

// An ofstream can neither create a file exclusively nor give the descriptor that fsync needs.
class FileBuffer : public std::streambuf {
 public:
  explicit FileBuffer(std::FILE* file) : file_(file) {}

 protected:
  int_type overflow(int_type c) override {
    return c == traits_type::eof() ? traits_type::not_eof(c) : std::fputc(c, file_);
  }
  std::streamsize xsputn(const char* text, std::streamsize count) override {
    return static_cast<std::streamsize>(std::fwrite(text, 1, static_cast<std::size_t>(count), file_));
  }

 private:
  std::FILE* file_;
};

void write_and_flush(std::FILE* file, const fs::path& name, const Write& write) {
  FileBuffer buffer(file);
  std::ostream out(&buffer);
  write(out);
  if (!out || std::fflush(file) != 0) fail_to_write(name);
}

File open(const fs::path& actual, const char* mode, const fs::path& name) {
  File file(std::fopen(actual.c_str(), mode), std::fclose);
  if (!file) Place{.file = name.native()}.fail(cannot_write());
  return file;
}

// Unlike fs::canonical, this also follows a link to a file that does not exist yet.
fs::path follow_links(const fs::path& path) {
  constexpr int most_links = 40;
  fs::path target = path;
  std::error_code ignored;
  for (int links = 0; fs::is_symlink(target, ignored); ++links) {
    if (links == most_links) Place{.file = path.native()}.fail("its symbolic links go round in a loop");
    target = target.parent_path() / fs::read_symlink(target);
  }
  return target;
}

// For files that do not exist yet, which fs::equivalent cannot compare.
bool is_same_place(const fs::path& a, const fs::path& b) {
  std::error_code ignored;
  const auto place = [&](const fs::path& path) {
    return fs::weakly_canonical(fs::absolute(follow_links(path), ignored), ignored);
  };
  return !place(a).empty() && place(a) == place(b);
}

// True also of the file to which the shell has redirected it.
bool is_standard_output(const fs::path& path) {
  std::error_code ignored;
  return path == "/dev/stdout" || fs::equivalent(path, "/dev/stdout", ignored);
}

fs::path temporary_in(const fs::path& folder) {
  return folder / fmt::format(".dapsim-{:08x}.tmp", std::random_device()());
}

/// Gives a finished file a name that will be seen, if it can.
fs::path keep(const fs::path& temporary, const fs::path& target) try {
  fs::path kept = claim_beside(target, "new");
  fs::rename(temporary, kept);
  return kept;
} catch (const std::exception&) {
  return temporary;
}

void replace_file(const fs::path& path, const Write& write) {
  const fs::path target = follow_links(path);
  const fs::path temporary = temporary_in(target.parent_path());
  const File file = open(temporary, "wbx", path);
  std::error_code ignored;
  try {
    const fs::file_status earlier = fs::status(target, ignored);
    if (fs::exists(earlier)) fs::permissions(temporary, earlier.permissions(), ignored);
    write_and_flush(file.get(), path, write);
    if (fsync(fileno(file.get())) != 0) fail_to_write(path);
  } catch (...) {
    fs::remove(temporary, ignored);
    throw;
  }
  if (std::rename(temporary.c_str(), target.c_str()) == 0) return;
  const std::string reason = cannot_write();
  throw RunError(
      fmt::format("{}: {}. The result is in {}", path.native(), reason, keep(temporary, target).native()));
}

}  // namespace

bool is_stream(const fs::path& path) {
  std::error_code ignored;
  return fs::is_other(path, ignored) || is_standard_output(path);
}

bool claim(const fs::path& path) { return File(std::fopen(path.c_str(), "wbx"), std::fclose) != nullptr; }

fs::path claim_beside(const fs::path& path, std::string_view word) {
  for (int number = 1;; ++number) {
    fs::path name = path.parent_path() /
                    fmt::format("{}{}{}{}{}", path.stem().native(), word.empty() ? "" : ".", word,
                                number > 1 ? fmt::format("-{}", number) : "", path.extension().native());
    if (claim(name)) return name;
    if (errno != EEXIST) fail_to_write(name);
  }
}

fs::path claim_or_beside(const fs::path& path, std::string_view word) {
  return is_stream(path) || claim(path) ? path : claim_beside(path, word);
}

// Only trying is sure: permissions say nothing of a quota, or of what a file system denies even to root.
bool is_writable(const fs::path& folder) {
  const fs::path trial = temporary_in(folder);
  std::error_code ignored;
  return claim(trial) && fs::remove(trial, ignored);
}

void write_file(const fs::path& path, const Write& write) {
  check_output(path, {});
  if (is_standard_output(path)) {
    write_and_flush(stdout, path, write);
  } else if (is_stream(path)) {
    write_and_flush(open(path, "wb", path).get(), path, write);
  } else {
    replace_file(path, write);
  }
}

void write_file(const fs::path& path, const std::string& bytes) {
  write_file(path, [&](std::ostream& out) { out << bytes; });
}

void check_output(const fs::path& output, std::span<const fs::path> inputs) {
  if (output.empty()) throw InputError("the name of the output file is empty");
  const Place place{.file = output.native()};
  std::error_code ignored;
  for (const fs::path& input : inputs) {
    if (fs::equivalent(output, input, ignored))
      place.fail("it is also an input, or another output; choose another name");
    if (!fs::exists(output, ignored) && is_same_place(output, input))
      place.fail("it is named twice; give each output its own name");
  }
  if (is_standard_output(output)) return;
  if (fs::is_directory(output, ignored)) place.fail("it is a folder; give the name of a file");
  if (access(output.c_str(), W_OK) != 0 && errno != ENOENT) place.fail(cannot_write());
  if (is_stream(output)) return;

  const fs::path target = follow_links(output);
  const fs::path folder = target.has_parent_path() ? target.parent_path() : ".";
  if (!fs::is_directory(folder, ignored)) place.fail(fmt::format("there is no folder {}", folder.native()));
  if (!is_writable(folder)) place.fail(fmt::format("the folder {} is not writable", folder.native()));
}

std::string csv_field(std::string_view text) {
  // A lone sign, which some data sets use as a class, is not a formula.
  const std::string_view core = trimmed(text);
  const bool formula = core.size() > 1 && core.find_first_of("=+-@\r\n") == 0 && !parse_number(core);
  std::string field = formula ? "'" : "";
  for (const char c : text) field.append(c == '"' ? 2 : 1, c);
  const bool plain = text.find_first_of(",;\t\"\r\n") == std::string_view::npos && core == text;
  return plain ? field : fmt::format("\"{}\"", field);
}

}  // namespace dapsim
