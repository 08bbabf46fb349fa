#include <dapsim/io/dataset/encoding.hpp>

#include <algorithm>
#include <cmath>
#include <numeric>

#include <fmt/format.h>

#include <dapsim/io/dataset/feature_roles.hpp>

namespace dapsim {
namespace {

/// A feature that is kept.
struct Encoder {
  Index at;  ///< among the reader's features
  const Feature* feature;
  float mean;
  std::vector<Index> input_of{};  ///< for each category, in the order in which they were met

  Index inputs() const { return std::max<Index>(input_of.size(), 1); }

  /// A gap in text, like a value that training did not see, sets none of its inputs.
  void encode(float value, std::span<float> zeros) const {
    if (!feature->is_text) {
      zeros[0] = std::isnan(value) ? mean : value;
    } else if (value >= 0) {
      zeros[input_of[static_cast<Index>(value)]] = 1;
    }
  }
};

/// A model's categories keep their order. New ones are sorted, so that the order of the rows does not matter.
Encoder encoder_for(const FeatureReader& reader, Index at, const Columns& trained, Columns& columns) {
  const Feature& feature = reader.features()[at];
  Encoder encoder{
      .at = at, .feature = &feature, .mean = trained.means.empty() ? reader.mean(at) : trained.means[at]};
  const std::vector<std::string>& met = feature.categories.values();
  std::vector<std::string> ordered = met;
  encoder.input_of.resize(met.size());
  std::iota(encoder.input_of.begin(), encoder.input_of.end(), Index{0});
  if (!trained.empty()) return encoder;
  std::ranges::sort(ordered);
  for (Index i = 0; i < met.size(); ++i)
    encoder.input_of[i] = static_cast<Index>(std::ranges::lower_bound(ordered, met[i]) - ordered.begin());
  columns.categories.push_back(std::move(ordered));
  columns.means.push_back(encoder.mean);
  return encoder;
}

std::vector<Index> rows_to_skip(std::span<const Encoder> gappy, const Matrix& values,
                                std::span<const Index> unlabelled) {
  std::vector<Index> skipped;
  for (Index row = 0; row < values.rows() && !(gappy.empty() && unlabelled.empty()); ++row) {
    const auto has_gap = [&](const Encoder& encoder) { return std::isnan(values(row, encoder.at)); };
    if (std::ranges::binary_search(unlabelled, row) || std::ranges::any_of(gappy, has_gap))
      skipped.push_back(row);
  }
  return skipped;
}

void report_gaps(std::span<const Encoder> gappy, bool dropped, Index rows, const Place& file, Dataset& data) {
  const auto gaps = [](const Encoder& encoder) { return encoder.feature->gaps.count; };
  const auto worst = std::ranges::max_element(gappy, {}, gaps);
  const std::string most =
      gappy.empty() ? "" : fmt::format("{} has the most gaps, {}", worst->feature->description, gaps(*worst));
  const bool blame_features = dropped && !gappy.empty();
  if (data.skipped_rows.size() == rows) {
    file.fail(blame_features
                  ? fmt::format(
                        "every row has a missing value, and {}; use --missing mean or --ignore-column", most)
                  : "no row has a label; choose another --label-column");
  }
  if (!data.skipped_rows.empty()) {
    data.warnings.push_back(fmt::format("{}: left out {} of {} for a missing {}", file.text(),
                                        data.skipped_rows.size(), counted(rows, "row"),
                                        blame_features ? "value; " + most : "label"));
  }
  if (dropped || gappy.empty()) return;
  Index total = 0;
  for (const Encoder& encoder : gappy) total += gaps(encoder);
  data.warnings.push_back(fmt::format("{}: filled {} in {}; {}", file.text(), counted(total, "gap"),
                                      counted(gappy.size(), "column"), most));
}

Matrix expand(std::span<const Encoder> encoders, const Matrix& values, std::span<const Index> skipped,
              const Place& file) {
  Index width = 0;
  for (const Encoder& encoder : encoders) width += encoder.inputs();
  const Index rows = values.rows() - skipped.size();
  if (width > max_matrix_values / rows) {
    const Encoder& widest = *std::ranges::max_element(encoders, {}, &Encoder::inputs);
    file.fail(fmt::format(
        "its categories make {} inputs for each of {} patterns, more than the limit of {} values; "
        "the most come from {}, so use --ignore-column {}",
        width, rows, max_matrix_values, widest.feature->description, widest.feature->column + 1));
  }
  Matrix inputs(rows, width);
  std::span<float> rest = inputs.values();
  for (Index row = 0; row < values.rows(); ++row) {
    if (std::ranges::binary_search(skipped, row)) continue;
    for (const Encoder& encoder : encoders) {
      encoder.encode(values(row, encoder.at), rest);
      rest = rest.subspan(encoder.inputs());
    }
  }
  return inputs;
}

}  // namespace

void encode_features(const FeatureReader& reader, Matrix values, std::span<const Index> unlabelled,
                     const DataOptions& options, const Place& file, Dataset& data) {
  const std::vector<Role> roles = options.network_is_trained()
                                      ? std::vector(values.cols(), Role::feature)
                                      : sift_features(reader, values, options.features, file, data.warnings);
  const std::vector<Index> columns = data.columns.with(Role::feature);
  std::vector<Encoder> encoders;
  std::vector<Encoder> gappy;
  for (Index at = 0; at < roles.size(); ++at) {
    const Feature& feature = reader.features()[at];
    if (roles[at] != Role::feature) {
      data.columns.roles[columns[at]] = roles[at];
      continue;
    }
    reader.check_gaps(feature);
    feature.categories.refuse_damage(feature.description);
    if (!feature.stated && !feature.declared)
      feature.categories.refuse_twins(feature.description, feature.column + 1);
    encoders.push_back(encoder_for(reader, at, options.trained, data.columns));
    if (feature.gaps.count > 0) gappy.push_back(encoders.back());
    if (feature.unknown.count == 0) continue;
    data.warnings.push_back(
        fmt::format("{}: {} has {} that training did not see, such as {}; these set none of its inputs",
                    feature.unknown.first_place, feature.description, counted(feature.unknown.count, "value"),
                    excerpt(feature.unknown.first_text)));
  }
  if (std::ranges::all_of(data.columns.categories, &std::vector<std::string>::empty))
    data.columns.categories.clear();
  data.columns.missing = options.on_missing();

  const bool drop = options.on_missing() == Missing::drop;
  data.skipped_rows = rows_to_skip(std::span(gappy).first(drop ? gappy.size() : 0), values, unlabelled);
  report_gaps(gappy, drop, values.rows(), file, data);
  const bool as_read =
      !reader.has_text() && gappy.empty() && unlabelled.empty() && encoders.size() == roles.size();
  data.inputs =
      (as_read ? std::move(values) : expand(encoders, values, data.skipped_rows, file)).into_transpose();
}

void remove_skipped_targets(std::span<const Index> unlabelled, Dataset& data) {
  if (data.targets.cols() == data.patterns()) return;
  Matrix kept(data.targets.rows(), data.patterns(), Order::by_columns);
  Index from = 0;
  for (Index row = 0, to = 0; to < kept.cols(); ++row) {
    if (!std::ranges::binary_search(data.skipped_rows, row)) {
      for (Index i = 0; i < kept.rows(); ++i) kept(i, to) = data.targets(i, from);
      ++to;
    }
    if (!std::ranges::binary_search(unlabelled, row)) ++from;
  }
  data.targets = std::move(kept);
}

}  // namespace dapsim
