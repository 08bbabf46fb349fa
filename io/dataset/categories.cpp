#include <dapsim/io/dataset/categories.hpp>

#include <algorithm>

#include <fmt/format.h>

#include <dapsim/io/dataset/label_set.hpp>
#include <dapsim/io/table/table_layout.hpp>
#include <dapsim/io/text/number.hpp>

namespace dapsim {
namespace {

// `1,234.5`, `(12)`, `$5`, `15%` or `12 kg`.
bool is_decorated_number(std::string_view text) {
  if (is_number(text) || is_amount(text)) return true;
  const Index start = text.find_first_not_of("+-(");
  if (start == std::string_view::npos || !is_digit(text[start])) return false;
  const std::string_view unit =
      text.substr(std::min(text.find_first_not_of("0123456789,.' \u00A0\u202F\u2019", start), text.size()));
  return std::ranges::none_of(unit, is_digit);
}

// pandas writes the 3 of a column with gaps as 3.0.
std::string loose_key(std::string_view text) {
  if (text.ends_with(".0") && is_number(text)) text.remove_suffix(2);
  return loosely(text);
}

}  // namespace

Categories::Categories(const std::vector<std::string>& trained) : any_case_(true), values_(trained) {
  for (Index i = 0; i < values_.size(); ++i) positions_.emplace(values_[i], i);
  for (Index i = 0; i < values_.size(); ++i) positions_.emplace(loose_key(values_[i]), i);
}

std::optional<Index> Categories::find(std::string_view text) const {
  auto found = positions_.find(text);
  if (found == positions_.end()) found = positions_.find(composed(text));
  if (found == positions_.end() && any_case_) found = positions_.find(loose_key(text));
  return found == positions_.end() ? std::nullopt : std::optional(found->second);
}

Index Categories::add(std::string_view text, const Place& place) {
  values_.push_back(composed(text));
  places_.push_back(place.text());
  return positions_[values_.back()] = values_.size() - 1;
}

void Categories::refuse_numbers(std::string_view column, std::string_view advice) const {
  const auto numbers = std::ranges::count_if(values_, is_decorated_number);
  // Tickets and codes mix words with whole numbers, but fractions are measurements.
  const bool measured = 2 * std::ranges::count_if(values_, is_fraction) > std::ssize(values_);
  if (numbers == 0 || (std::ssize(values_) - numbers > 1 && !measured)) return;
  const auto odd = std::ranges::find_if_not(values_, is_number);
  if (odd == values_.end()) return;
  Place{.file = places_[static_cast<Index>(odd - values_.begin())]}.fail(
      fmt::format("{} {}; {}", column, why_not_a_number(*odd), advice));
}

void Categories::refuse_twins(std::string_view column, Index number) const {
  std::map<std::string, Index> seen;
  for (Index i = 0; i < places_.size(); ++i) {
    const auto [twin, is_new] = seen.emplace(loosely(values_[i]), i);
    if (is_new) continue;
    Place{.file = places_[i]}.fail(fmt::format(
        "{} holds both {} and {} ({}); spell them alike, or keep them apart with --categorical {}", column,
        excerpt(values_[i]), excerpt(values_[twin->second]), places_[twin->second], number));
  }
}

void Categories::refuse_damage(std::string_view column) const {
  const std::string what = fmt::format("in {}, the value", column);
  for (Index i = 0; i < places_.size(); ++i) check_text(what, values_[i], {.file = places_[i]});
}

}  // namespace dapsim
