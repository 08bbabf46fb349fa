// The different labels in a column, and their order as classes.
#pragma once

#include <functional>
#include <map>
#include <optional>
#include <string>
#include <string_view>
#include <unordered_map>
#include <vector>

#include <dapsim/io/file/place.hpp>

namespace dapsim {

struct Label {
  std::string name;             ///< as it was first spelled
  std::optional<float> number;  ///< if the name is one
  std::string place;            ///< where it was first seen
};

/// Throws InputError unless `text` is UTF-8 on one line. `what` introduces it in the message.
void check_text(std::string_view what, std::string_view text, const Place& place);

/// Labels that are equal as numbers, or differ only in how an accent is encoded, are one label.
class LabelSet {
 public:
  /// With `classes`, the set is those, in their order, and any other label is refused.
  explicit LabelSet(const std::vector<std::string>& classes);

  /// Lets each class also be given as its position, from 0.
  void accept_positions();

  /// The label's position in `labels()`, or nothing if it is new and there are `max_classes` already.
  std::optional<Index> add(std::string_view name, std::optional<float> number, const Place& place);

  const std::vector<Label>& labels() const { return labels_; }
  /// The positions in the order of the classes: by value if all are numbers, and otherwise by name.
  std::vector<Index> order() const;
  /// Throws InputError if two labels are `loosely` the same.
  void refuse_twins() const;

 private:
  Index insert(Label label);

  bool closed_;
  std::vector<Label> labels_;
  std::unordered_map<float, Index> by_number_;
  std::map<std::string, Index, std::less<>> by_name_;
};

}  // namespace dapsim
