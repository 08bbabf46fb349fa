#include <dapsim/io/dataset/feature_reader.hpp>

#include <algorithm>

#include <fmt/format.h>

#include <dapsim/io/file/limits.hpp>

namespace dapsim {

void Sightings::add(std::string_view text, const Place& place) {
  if (count++ > 0) return;
  first_place = place.text();
  first_text = text;
}

std::string Feature::advice() const {
  return fmt::format("correct it, or use --categorical {0} or --ignore-column {0}", column + 1);
}

void FeatureReader::begin(const TableColumns& table, std::span<const Index> columns,
                          std::span<const Index> categorical) {
  first_rows_.push_back(rows_);
  if (!features_.empty()) return;
  const Columns& trained = options_->trained;
  for (const Index column : columns) {
    const Index at = features_.size();
    Feature feature{
        .column = column, .name = std::string(table.name(column)), .description = table.describe(column)};
    if (!options_->network_is_trained()) {
      feature.stated = std::ranges::binary_search(categorical, column);
      feature.declared = table.declared;
      feature.is_text = feature.stated || table.holds_text(column);
    } else if (trained.is_categorical(at)) {
      feature.is_text = true;
      feature.categories = Categories(trained.categories[at]);
    }
    has_text_ = has_text_ || feature.is_text;
    features_.push_back(std::move(feature));
  }
  sums_.resize(columns.size());
}

void FeatureReader::read(TableReader& table, std::span<const Index> columns, std::span<float> values) {
  ++rows_;
  if (has_text_ || table.read_until_fault(columns, values) < columns.size()) {
    for (Index i = 0; i < columns.size(); ++i) {
      values[i] = features_[i].is_text ? read_text(i, table.text(columns[i]), table.place())
                                       : read_number(i, table, columns[i]);
    }
    return;
  }
  for (Index i = 0; i < values.size(); ++i) sums_[i] += values[i];
}

float FeatureReader::read_number(Index at, TableReader& table, Index column) {
  if (float value = 0; table.read(column, value)) {
    sums_[at] += value;
    return value;
  }
  Feature& feature = features_[at];
  const std::string_view text = table.text(column);
  if (!is_gap_among_numbers(text)) {
    table.place().fail(fmt::format("{} {}{}", table.columns().describe(column), why_not_a_number(text),
                                   options_->network_is_trained() ? "" : "; " + feature.advice()));
  }
  feature.gaps.add(text, table.place());
  check_gaps(feature);
  return gap_value;
}

// Gaps in text are checked at the end, since its column may yet be left out.
float FeatureReader::read_text(Index at, std::string_view text, const Place& place) {
  Feature& feature = features_[at];
  if (feature.overflowed) return unknown_value;
  if (const auto position = feature.categories.find(text)) return static_cast<float>(*position);
  if (is_missing(text)) {
    feature.gaps.add(text, place);
    return gap_value;
  }
  if (options_->network_is_trained()) {
    feature.unknown.add(text, place);
    return unknown_value;
  }
  if (feature.categories.values().size() < max_categories)
    return static_cast<float>(feature.categories.add(text, place));
  if (feature.stated || !mostly_differ(max_categories, filled(at))) {
    place.fail(fmt::format(
        "{} has more than the limit of {} categories; group the rare ones, or use --ignore-column {}",
        feature.description, max_categories, feature.column + 1));
  }
  feature.overflowed = true;
  return unknown_value;
}

float FeatureReader::mean(Index feature) const {
  if (features_[feature].is_text || filled(feature) == 0) return 0;
  return static_cast<float>(sums_[feature] / static_cast<double>(filled(feature)));
}

void FeatureReader::check_gaps(const Feature& feature) const {
  const Missing missing = options_->on_missing();
  const bool can_fill = feature.is_text || !options_->trained.means.empty() ||
                        (options_->trained.empty() && !options_->labels_optional);
  if (feature.gaps.count == 0 || missing == Missing::drop || (missing == Missing::mean && can_fill)) return;
  const std::string& text = feature.gaps.first_text;
  Place{.file = feature.gaps.first_place}.fail(fmt::format(
      "{} {}; use --missing drop to leave out such rows{}", feature.description,
      text.empty() ? "is empty" : fmt::format("holds {}, a missing or infinite value", excerpt(text)),
      can_fill ? ", or --missing mean to fill the gaps"
               : ", since the model holds no means to fill them with"));
}

}  // namespace dapsim
