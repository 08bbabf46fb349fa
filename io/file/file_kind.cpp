#include <dapsim/io/file/file_kind.hpp>

#include <algorithm>
#include <array>

#include <fmt/format.h>

#include <dapsim/io/file/extension.hpp>
#include <dapsim/io/file/known_kinds.hpp>

namespace dapsim {
namespace {

namespace fs = std::filesystem;

struct Need {
  std::string_view name;
  std::string_view otherwise;  ///< the advice for a file that cannot be made into one
};

constexpr std::array<Need, 4> needs{
    {{"a data set", "give a table of text, or a .npy, IDX, FANN or CIFAR-10 file"},
     {"a matrix", "give a table of text, or a .npy, IDX or Matrix Market file"},
     {"a layer list", "give a CSV file with a row for each layer: its name, M, N and K"},
     {"an ONNX model", "give a .onnx file, such as 'dapsim train -o' writes"}}};

[[noreturn]] void refuse(const Place& place, const FileKind& kind, Content wanted) {
  const Need& need = needs[static_cast<Index>(wanted)];
  const auto* const way =
      std::ranges::find_if(kind.ways, [&](const Way& w) { return w.leads_to.has(wanted); });
  place.fail(fmt::format("it is {}, not {} that dapsim reads; {}", kind.name, need.name,
                         way == kind.ways.end() ? need.otherwise : way->advice));
}

[[noreturn]] void refuse_folder(const fs::path& folder, Content wanted) {
  constexpr Index most_entries = 1000;
  constexpr std::array<std::string_view, 8> image_endings{".png", ".jpg", ".jpeg", ".bmp",
                                                          ".gif", ".tif", ".tiff", ".webp"};
  Index files = 0;
  Index images = 0;
  std::error_code error;
  fs::recursive_directory_iterator entry(folder, error);
  for (Index seen = 0; !error && entry != end(entry) && seen < most_entries; entry.increment(error), ++seen) {
    std::error_code unknown;
    if (!entry->is_regular_file(unknown) || entry->path().filename().native().starts_with('.')) continue;
    ++files;
    if (std::ranges::count(image_endings, extension_of(entry->path())) != 0) ++images;
  }
  const Place place{.file = folder.native()};
  if (2 * images > files) refuse(place, {.name = "a folder of images", .ways = {images_to_arrays}}, wanted);
  place.fail(fmt::format("it is a folder, not {}; name {} in it", needs[static_cast<Index>(wanted)].name,
                         wanted == Content::data_set ? "the files" : "a file"));
}

}  // namespace

InputFile open_as(Content wanted, const fs::path& path) {
  std::error_code unknown;
  if (fs::is_directory(path, unknown)) refuse_folder(path, wanted);
  InputFile file(path);
  const FileKind* kind = kind_of(file);
  if (kind != nullptr && !kind->read_as.has(wanted)) refuse(file.whole(), *kind, wanted);
  return file;
}

}  // namespace dapsim
