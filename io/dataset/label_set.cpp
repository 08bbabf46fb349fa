#include <dapsim/io/dataset/label_set.hpp>

#include <algorithm>
#include <cmath>
#include <numeric>

#include <fmt/format.h>

#include <dapsim/io/file/limits.hpp>
#include <dapsim/io/text/number.hpp>

namespace dapsim {
namespace {

// From 2^24, different whole numbers can round to one float, so only their spelling tells them apart.
bool is_exact(float number) { return std::abs(number) < 0x1p24F; }

}  // namespace

void check_text(std::string_view what, std::string_view text, const Place& place) {
  if (!is_utf8(text))
    place.fail(fmt::format("{} {} is not UTF-8; save the file as CSV UTF-8", what, excerpt(text)));
  if (text.find('\n') != std::string_view::npos)
    place.fail(
        fmt::format("{} {} runs over several lines; look for a stray double quote", what, excerpt(text)));
}

LabelSet::LabelSet(const std::vector<std::string>& classes) : closed_(!classes.empty()) {
  for (const std::string& name : classes) insert({.name = name, .number = parse_number(name), .place = {}});
}

void LabelSet::accept_positions() {
  for (Index i = 0; i < labels_.size(); ++i) by_number_.emplace(static_cast<float>(i), i);
}

Index LabelSet::insert(Label label) {
  if (label.number && is_exact(*label.number)) {
    by_number_.emplace(*label.number, labels_.size());
  } else {
    // A model's classes may differ only in how an accent is spelt, and then each keeps its own spelling.
    by_name_[label.name] = labels_.size();
    by_name_.emplace(composed(label.name), labels_.size());
  }
  labels_.push_back(std::move(label));
  return labels_.size() - 1;
}

std::optional<Index> LabelSet::add(std::string_view name, std::optional<float> number, const Place& place) {
  if (number && is_exact(*number)) {
    if (const auto found = by_number_.find(*number); found != by_number_.end()) return found->second;
  } else if (const auto found = by_name_.find(name); found != by_name_.end()) {
    return found->second;
  } else if (const auto same = by_name_.find(composed(name)); same != by_name_.end()) {
    return same->second;
  }

  if (!number && (is_missing(name) || is_number(name))) place.fail("the label " + why_not_a_number(name));
  check_text("the label", name, place);
  if (closed_) {
    std::vector<std::string> names(labels_.size());
    std::ranges::transform(labels_, names.begin(), &Label::name);
    place.fail(fmt::format("the label {} is not one of the classes trained on, which are {}", excerpt(name),
                           excerpts(names)));
  }
  if (labels_.size() == max_classes) return std::nullopt;
  return insert({.name = std::string(name), .number = number, .place = place.text()});
}

std::vector<Index> LabelSet::order() const {
  std::vector<Index> positions(labels_.size());
  std::iota(positions.begin(), positions.end(), Index{0});
  if (closed_) return positions;
  const bool numeric =
      std::ranges::all_of(labels_, [](const Label& label) { return label.number.has_value(); });
  std::ranges::sort(positions, {}, [&](Index at) {
    return std::pair(numeric ? labels_[at].number : std::nullopt, std::string_view(labels_[at].name));
  });
  return positions;
}

void LabelSet::refuse_twins() const {
  std::map<std::string, const Label*> folded;
  for (const Label& label : labels_) {
    const auto [twin, is_new] = folded.emplace(loosely(label.name), &label);
    if (is_new) continue;
    Place{.file = label.place}.fail(fmt::format(
        "the labels {} and {} ({}) differ only in letter case or width, a no-break space or a full stop; "
        "spell them alike, or keep them apart with a --net that ends in :{}",
        excerpt(label.name), excerpt(twin->second->name), twin->second->place, labels_.size()));
  }
}

}  // namespace dapsim
