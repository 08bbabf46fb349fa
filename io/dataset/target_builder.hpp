// Turns the labels of a data set into a network's targets, deciding between classes and regression.
#pragma once

#include <cstdint>
#include <functional>
#include <utility>

#include <dapsim/io/array/value_buffer.hpp>
#include <dapsim/io/dataset/data_options.hpp>
#include <dapsim/io/dataset/label_set.hpp>
#include <dapsim/mlp/data/dataset.hpp>

namespace dapsim {

/// What a file's labels are meant as.
enum class LabelStyle : std::uint8_t {
  columns,  ///< one label, or several quantities
  outputs,  ///< the network's outputs themselves, which may encode classes
};

class TargetBuilder {
 public:
  explicit TargetBuilder(const DataOptions& options) : options_(&options), labels_(options.classes) {}

  /// Lets each of the options' classes also be given as its position, from 0.
  void accept_positions() { labels_.accept_positions(); }

  /// Call before each file's labels, with how many each pattern has: perhaps none.
  void begin_file(Index width, LabelStyle style, const Place& file);
  /// What the header calls the labels, if anything.
  void name_column(std::string_view name);
  /// Some pattern has no label, so the set is to have none. Returns false if that was known.
  bool give_up() { return !std::exchange(incomplete_, true); }
  /// One pattern's only label. `number` is its value, if it is a finite number.
  void add(std::string_view name, std::optional<float> number, const Place& place);
  /// One pattern's labels.
  void add(std::span<const float> values, const Place& place);

  /// Sets the targets and classes. Once the classes are known, and before their targets take any memory, it
  /// calls `check` with the number of outputs.
  void finish(Dataset& data, const std::function<void(Index)>& check) &&;

 private:
  bool wants_classes() const { return options_->task == Task::classification || !options_->classes.empty(); }
  bool are_classes() const;
  void store_as_values(const Place& place);
  void refuse_doubtful_classes() const;
  void refuse_stray_word() const;
  void refuse_ids_and_quantities() const;
  Matrix encode_classes(Index outputs) const;

  const DataOptions* options_;
  std::optional<Index> width_;
  LabelStyle style_ = LabelStyle::columns;
  ValueBuffer values_;  // single labels come here only once they prove to be quantities

  LabelSet labels_;
  std::vector<std::uint16_t> positions_;  // in `labels_`, for each pattern
  std::optional<Label> first_text_;
  std::optional<Label> first_past_limit_;
  bool fractional_ = false;
  bool one_hot_ = true;
  bool named_otherwise_ = false;  // than as a label
  bool incomplete_ = false;
};

}  // namespace dapsim
