// Finds features, such as timestamps, whose values differ only in digits that a float does not hold.
#pragma once

#include <dapsim/io/table/table_reader.hpp>

namespace dapsim {

class LostDigits {
 public:
  /// Call with each row's `values`, which were read from the table's `features`.
  void see(const TableReader& table, std::span<const Index> features, std::span<const float> values);
  /// Adds a sentence for each such feature.
  void report(const TableColumns& columns, const Place& file, std::vector<std::string>& warnings) const;

 private:
  /// A feature whose values have all been within a few of a float's steps from the first.
  struct Suspect {
    Index feature;
    Index column;
    float value;
    std::string text;
    std::string twin{};  ///< another text that became the same float
  };

  bool begun_ = false;
  std::vector<Suspect> suspects_;
};

}  // namespace dapsim
