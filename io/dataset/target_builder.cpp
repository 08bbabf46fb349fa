#include <dapsim/io/dataset/target_builder.hpp>

#include <algorithm>
#include <cmath>
#include <limits>
#include <utility>

#include <fmt/format.h>

#include <dapsim/io/file/limits.hpp>
#include <dapsim/io/table/table_layout.hpp>
#include <dapsim/io/text/number.hpp>

namespace dapsim {
namespace {

static_assert(max_classes <= std::numeric_limits<std::uint16_t>::max());

// Networks with bipolar outputs mark the other classes with -1.
bool is_one_hot(std::span<const float> values) {
  const auto others = std::ssize(values) - 1;
  return std::ranges::count(values, 1.0F) == 1 &&
         (std::ranges::count(values, 0.0F) == others || std::ranges::count(values, -1.0F) == others);
}

}  // namespace

void TargetBuilder::begin_file(Index width, LabelStyle style, const Place& file) {
  if (width_ && width != *width_) {
    file.fail(
        fmt::format("each pattern has {}, but in the files before it {}", counted(width, "label"), *width_));
  }
  width_ = width;
  style_ = style;
}

void TargetBuilder::name_column(std::string_view name) {
  named_otherwise_ = !name.empty() && !is_label_name(name) && lower_case(name) != "y";
}

void TargetBuilder::add(std::string_view name, std::optional<float> number, const Place& place) {
  const auto label = [&] {
    return Label{.name = std::string(name), .number = number, .place = place.text()};
  };

  if (number) {
    fractional_ = fractional_ || *number != std::trunc(*number);
  } else if (!first_text_) {
    first_text_ = label();
  }
  if (!first_past_limit_) {
    if (const std::optional<Index> position = labels_.add(name, number, place)) {
      positions_.push_back(static_cast<std::uint16_t>(*position));
      return;
    }
    first_past_limit_ = label();
    store_as_values(place);
  }
  values_.extend(1, place).front() = number.value_or(0);
}

void TargetBuilder::store_as_values(const Place& place) {
  for (const Index position : std::exchange(positions_, {})) {
    values_.extend(1, place).front() = labels_.labels()[position].number.value_or(0);
  }
}

void TargetBuilder::add(std::span<const float> values, const Place& place) {
  if (values.size() == 1) {
    add(first_past_limit_ ? "" : fmt::format("{}", values.front()), values.front(), place);
    return;
  }
  one_hot_ = one_hot_ && is_one_hot(values);
  if (!one_hot_ && wants_classes()) {
    place.fail(
        fmt::format("to name a class, one of the {} targets must be 1 and the rest 0; for quantities, use "
                    "--task regression",
                    values.size()));
  }
  std::ranges::copy(values, values_.extend(values.size(), place).begin());
}

bool TargetBuilder::are_classes() const {
  if (wants_classes()) return true;
  if (options_->task == Task::regression) return false;
  if (width_ != 1) return one_hot_ && style_ == LabelStyle::outputs;
  const Index different = labels_.labels().size();
  if (style_ == LabelStyle::outputs) return different == 2;
  // Text among quantities is a slip, which regression reports.
  if (fractional_ || (first_text_ && is_amount(first_text_->name))) return false;
  const bool any_numbers =
      std::ranges::any_of(labels_.labels(), [](const Label& l) { return l.number.has_value(); });
  return !any_numbers || options_->outputs != 1 || different <= 2;
}

void TargetBuilder::refuse_doubtful_classes() const {
  if (first_past_limit_) {
    Place{.file = first_past_limit_->place}.fail(fmt::format(
        "more than the limit of {} classes; use --task regression for a quantity, or another --label-column",
        max_classes));
  }
  const std::vector<Label>& labels = labels_.labels();
  const Label& last = labels.back();
  if (!options_->classes.empty()) return;
  if (labels.size() == 1 && !options_->labels_optional) {
    Place{.file = last.place}.fail(
        fmt::format("every pattern has the label {}; choose another --label-column, or use --task regression",
                    excerpt(last.name)));
  }
  // A network with an output for each label shows that they are all meant.
  if (options_->outputs == labels.size()) return;
  labels_.refuse_twins();
  if (lower_case(last.name) == "total" && std::ranges::count(positions_, labels.size() - 1) == 1) {
    Place{.file = last.place}.fail("this looks like a row of totals; remove it");
  }
  if (wants_classes()) return;
  refuse_stray_word();
  refuse_ids_and_quantities();
}

void TargetBuilder::refuse_stray_word() const {
  const std::vector<Label>& labels = labels_.labels();
  const auto is_word = [](const Label& label) { return !label.number; };
  if (labels.size() < 3 || std::ranges::count_if(labels, is_word) != 1) return;
  const auto word = std::ranges::find_if(labels, is_word);
  if (std::ranges::count(positions_, word - labels.begin()) > 1) return;
  Place{.file = word->place}.fail(
      fmt::format("the label {} is the only one that is not a number; correct it, use --header if its row is "
                  "the header, or use --task classification",
                  excerpt(word->name)));
}

// Many whole numbers are as likely to be ages or prices, unless they count from 0 or 1 as classes do. Ids and
// dates would make a class of nearly every pattern; so may an alphabet, and rightly.
void TargetBuilder::refuse_ids_and_quantities() const {
  constexpr Index few = 16;
  constexpr Index longest_alphabet = 100;
  const std::vector<Label>& labels = labels_.labels();
  if (labels.size() <= few) return;
  const auto [least, most] = std::ranges::minmax(labels, {}, &Label::number);
  const bool numbered = !first_text_ && !named_otherwise_ && (least.number == 0.0F || least.number == 1.0F) &&
                        most.number < static_cast<float>(2 * labels.size());
  const auto is_letter = [](const Label& label) { return label.name.size() == 1; };
  const bool alphabet =
      labels.size() <= longest_alphabet &&
      (numbered ? most.number <= static_cast<float>(labels.size()) : std::ranges::all_of(labels, is_letter));
  const bool repeated = positions_.size() >= 3 * labels.size();
  if (alphabet || (repeated && (numbered || first_text_))) return;
  Place{.file = labels.front().place}.fail(fmt::format(
      "the {} patterns have {} different labels, such as {}; {}. If they are classes, use --task "
      "classification",
      positions_.size(), labels.size(), excerpt(labels.front().name),
      first_text_ ? "for an id or a date, use --ignore-column" : "for a quantity, use --task regression"));
}

Matrix TargetBuilder::encode_classes(Index outputs) const {
  const std::vector<Index> order = labels_.order();
  std::vector<Index> class_of(order.size());
  for (Index i = 0; i < order.size(); ++i) class_of[order[i]] = i;

  // With one output for two classes, the first class has no row.
  const Index unmarked = order.size() - outputs;
  Matrix targets(outputs, positions_.size(), Order::by_columns);
  for (Index pattern = 0; pattern < positions_.size(); ++pattern) {
    const Index its_class = class_of[positions_[pattern]];
    if (its_class >= unmarked) targets(its_class - unmarked, pattern) = 1;
  }
  return targets;
}

void TargetBuilder::finish(Dataset& data, const std::function<void(Index)>& check) && {
  const Index width = incomplete_ ? 0 : width_.value_or(0);
  if (width == 0) {
    check(0);
    data.targets = Matrix(0, data.patterns(), Order::by_columns);
    return;
  }
  const bool classes = are_classes();
  if (classes && width == 1) {
    refuse_doubtful_classes();
    for (const Index position : labels_.order()) data.classes.push_back(labels_.labels()[position].name);
    const Index outputs = data.classes.size() == 2 && options_->outputs == 1 ? 1 : data.classes.size();
    check(outputs);
    data.targets = encode_classes(outputs);
    return;
  }

  if (first_text_) {
    Place{.file = first_text_->place}.fail(
        fmt::format("the label {}{}", why_not_a_number(first_text_->name),
                    is_missing(first_text_->name) ? "" : "; for classes, use --task classification"));
  }
  store_as_values({});
  data.targets = std::move(values_).into_matrix(width).into_transpose();
  if (classes) {
    for (float& target : data.targets.values()) target = std::max(target, 0.0F);
    for (Index i = 0; i < width; ++i) data.classes.push_back(std::to_string(i));
    if (options_->classes.size() == width) data.classes = options_->classes;
  }
  check(width);
}

}  // namespace dapsim
