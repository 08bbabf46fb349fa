#include <dapsim/io/dataset/cifar.hpp>

#include <algorithm>
#include <set>
#include <utility>

#include <fmt/format.h>

#include <dapsim/io/array/idx.hpp>
#include <dapsim/io/text/number.hpp>

namespace dapsim {
namespace {

constexpr ImageShape image{.channels = 3, .height = 32, .width = 32};
constexpr Index image_bytes = image.channels * image.height * image.width;
constexpr Index record_bytes = 1 + image_bytes;
constexpr Index class_count = 10;

Index value_of(char byte) { return static_cast<unsigned char>(byte); }

// In the order of the labels. Empty if there is no file of them.
std::vector<std::string> class_names_beside(const std::filesystem::path& batch) {
  const std::filesystem::path path = batch.parent_path() / "batches.meta.txt";
  std::error_code unknown;
  if (!std::filesystem::is_regular_file(path, unknown)) return {};
  InputFile file(path);
  const std::vector<std::string_view> lines = file.peek_lines(class_count + 1);
  if (lines.size() != class_count || std::set(lines.begin(), lines.end()).size() != class_count ||
      !std::ranges::all_of(lines, is_utf8)) {
    file.whole().fail(
        fmt::format("it must name {} different classes in UTF-8, one on each line", class_count));
  }
  return {lines.begin(), lines.end()};
}

bool are_names(const std::vector<std::string>& classes) {
  return !classes.empty() && std::ranges::none_of(classes, [](const std::string& name) {
    return parse_number(name).has_value();
  });
}

}  // namespace

// There is no magic number, but other bytes would seldom have a label at the start of every record. Two kinds
// of file can: text with a tab, which is 9, at each, and IDX, with its blank pixels and small labels.
bool is_cifar(InputFile& file) {
  constexpr Index sample_records = 16;
  if (has_sound_idx_header(file)) return false;
  const bool begins_as_idx = is_idx(file);
  const std::string_view sample = file.peek(sample_records * record_bytes);
  for (Index at = 0; at < sample.size(); at += record_bytes) {
    if (value_of(sample[at]) >= class_count) return false;
  }
  const bool binary = std::ranges::any_of(sample, [](char byte) { return value_of(byte) < '\t'; });
  // A part of a record is weaker evidence, so the file must be one that no other reader could explain.
  if (sample.size() % record_bytes != 0) return binary && !begins_as_idx;
  return binary || !is_utf8(sample);
}

CifarBatches::CifarBatches(DatasetBuilder& builder)
    : builder_(&builder), trained_on_names_(are_names(builder.options().classes)) {
  // Whether a copy of CIFAR-10, in any format, has the names of its classes depends on where it came from.
  const DataOptions& options = builder.options();
  if (options.features == image_bytes && options.classes.size() == class_count && trained_on_names_)
    builder.targets().accept_positions();
}

void CifarBatches::add(InputFile& file) {
  const std::vector<std::string> names = class_names_beside(file.name());
  builder_->refuse_label_column("CIFAR-10", file.whole());
  if (const ImageShape wanted = builder_->options().image.value_or(image); wanted != image)
    file.whole().fail(
        fmt::format("its images are {}, but the network takes {}", image.text(), wanted.text()));
  if (class_names_.empty()) class_names_ = names;
  if (!names.empty() && names != class_names_)
    file.whole().fail("the batches.meta.txt beside it differs from that of the files before it");
  if (first_name_.empty()) first_name_ = file.name();
  add_records(file, trained_on_names_ ? names : std::span<const std::string>{});
}

void CifarBatches::flush() {
  if (first_name_.empty()) return;
  builder_->add_features(std::exchange(pixels_, {}).into_matrix(image_bytes), {.file = first_name_});
  first_name_.clear();
}

void CifarBatches::name_classes(std::vector<std::string>& classes) const {
  for (std::string& name : classes) {
    const std::optional<Index> label = parse_count(name);
    if (label && *label < class_names_.size()) name = class_names_[*label];
  }
}

// A label is one of `names`, or its number if there are none.
void CifarBatches::add_records(InputFile& file, std::span<const std::string> names) {
  TargetBuilder& targets = builder_->targets();
  targets.begin_file(1, LabelStyle::columns, file.whole());
  for (Place place{.file = file.name(), .row = 1}; !file.peek(1).empty(); ++place.row) {
    if (const Index left = file.peek(record_bytes).size(); left < record_bytes) {
      place.fail(fmt::format("the file is cut short{}: a CIFAR-10 record has {} bytes, and this has {}",
                             place.row == 1 ? ", or in no format that dapsim reads" : "", record_bytes,
                             left));
    }
    const std::string_view record = file.read(record_bytes);
    const Index label = value_of(record.front());
    if (label >= class_count)
      place.fail(fmt::format("the label is {}, but CIFAR-10's are 0 to {}", label, class_count - 1));
    if (names.empty()) {
      targets.add(std::to_string(label), static_cast<float>(label), place);
    } else {
      targets.add(names[label], std::nullopt, place);
    }
    std::ranges::transform(record.substr(1), pixels_.extend(image_bytes, place).begin(),
                           [](unsigned char byte) { return static_cast<float>(byte); });
  }
}

}  // namespace dapsim
