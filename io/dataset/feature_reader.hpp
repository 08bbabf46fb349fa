// Reads the features of tables of text, and gathers what must be known of each before it becomes inputs.
#pragma once

#include <limits>

#include <dapsim/io/dataset/categories.hpp>
#include <dapsim/io/table/table_reader.hpp>

namespace dapsim {

/// In the values that are read, text is its position among the categories, or one of these.
inline constexpr float gap_value = std::numeric_limits<float>::quiet_NaN();
inline constexpr float unknown_value = -1;

/// Cells of one kind in one column.
struct Sightings {
  Index count = 0;
  std::string first_place{};
  std::string first_text{};

  void add(std::string_view text, const Place& place);
};

/// What the rows have shown of one feature.
struct Feature {
  Index column = 0;  ///< in the first table
  std::string name;
  std::string description;
  bool is_text = false;
  bool stated = false;      ///< the user says that it holds categories
  bool declared = false;    ///< the file says what it holds
  bool overflowed = false;  ///< it passed `max_categories` with most values different, and is read no more
  Categories categories{};
  Sightings gaps{};
  Sightings unknown{};  ///< values that training did not see

  /// What to do if it holds something that is not a number.
  std::string advice() const;
};

class FeatureReader {
 public:
  explicit FeatureReader(const DataOptions& options) : options_(&options) {}

  /// Call before each table's rows. The first table sets the kinds of the features, unless a model has.
  void begin(const TableColumns& table, std::span<const Index> columns, std::span<const Index> categorical);
  /// Sets `values` from the current row.
  void read(TableReader& table, std::span<const Index> columns, std::span<float> values);

  const std::vector<Feature>& features() const { return features_; }
  /// Where each table begins among the rows.
  std::span<const Index> first_rows() const { return first_rows_; }
  bool has_text() const { return has_text_; }
  /// The cells of a feature that are not gaps, and their mean.
  Index filled(Index feature) const { return rows_ - features_[feature].gaps.count; }
  float mean(Index feature) const;
  /// Throws the InputError for a feature's first gap, unless the options say what to do with it.
  void check_gaps(const Feature& feature) const;

 private:
  float read_number(Index at, TableReader& table, Index column);
  float read_text(Index at, std::string_view text, const Place& place);

  const DataOptions* options_;
  std::vector<Feature> features_;
  std::vector<double> sums_;
  std::vector<Index> first_rows_;
  Index rows_ = 0;
  bool has_text_ = false;
};

/// Names, tickets and ids: a network could only learn them by heart.
inline bool mostly_differ(Index different, Index cells) { return 2 * different > cells; }

}  // namespace dapsim
