#include <dapsim/io/dataset/cifar.hpp>

#include <algorithm>
#include <set>

#include <fmt/core.h>

#include <dapsim/io/array/idx.hpp>
#include <dapsim/io/text.hpp>

namespace dapsim {
namespace {

constexpr Index record_bytes = 1 + cifar_features;

Index value_of(char byte) { return static_cast<unsigned char>(byte); }

}  // namespace

// There is no magic number, but other bytes would seldom have a label at the start of every record. Two kinds
// of file can: text with a tab, which is 9, at each, and IDX, with its blank pixels and small labels.
bool is_cifar(InputFile& file) {
  constexpr Index sample_records = 16;
  if (has_sound_idx_header(file)) return false;
  const std::string_view sample = file.peek(sample_records * record_bytes);
  if (sample.size() % record_bytes != 0) return false;
  for (Index at = 0; at < sample.size(); at += record_bytes) {
    if (value_of(sample[at]) >= cifar_classes) return false;
  }
  return std::ranges::any_of(sample, [](char byte) { return value_of(byte) < '\t'; }) || !is_utf8(sample);
}

std::vector<std::string> cifar_class_names(const std::filesystem::path& batch) {
  const std::filesystem::path path = batch.parent_path() / "batches.meta.txt";
  std::error_code unknown;
  if (!std::filesystem::is_regular_file(path, unknown)) return {};
  InputFile file(path);
  const std::vector<std::string_view> lines = file.peek_lines(cifar_classes + 1);
  if (lines.size() != cifar_classes || std::set(lines.begin(), lines.end()).size() != cifar_classes ||
      !std::ranges::all_of(lines, is_utf8)) {
    file.place().fail(
        fmt::format("it must name {} different classes in UTF-8, one on each line", cifar_classes));
  }
  return {lines.begin(), lines.end()};
}

void read_cifar(InputFile& file, std::span<const std::string> names, ValueBuffer& pixels,
                TargetBuilder& targets) {
  targets.begin_file(1, LabelStyle::columns, file.place());
  for (Place place{.file = file.name(), .row = 1}; !file.peek(1).empty(); ++place.row) {
    if (const Index left = file.peek(record_bytes).size(); left < record_bytes) {
      place.fail(fmt::format("the file is cut short: a CIFAR-10 record has {} bytes, and this has {}",
                             record_bytes, left));
    }
    const std::string_view record = file.read(record_bytes);
    const Index label = value_of(record.front());
    if (label >= cifar_classes)
      place.fail(fmt::format("the label is {}, but CIFAR-10's are 0 to {}", label, cifar_classes - 1));
    if (names.empty()) {
      targets.add(std::to_string(label), static_cast<float>(label), place);
    } else {
      targets.add(names[label], std::nullopt, place);
    }
    std::ranges::transform(record.substr(1), pixels.extend(cifar_features, place).begin(),
                           [](unsigned char byte) { return static_cast<float>(byte); });
  }
}

}  // namespace dapsim
