#include <dapsim/io/dataset/column_roles.hpp>

#include <algorithm>
#include <numeric>

#include <fmt/format.h>

#include <dapsim/io/table/fields.hpp>
#include <dapsim/io/text/number.hpp>

namespace dapsim {
namespace {

using Indices = std::vector<Index>;

class Chooser {
 public:
  Chooser(const TableColumns& table, const DataOptions& options, const Place& file)
      : table_(&table), options_(&options), file_(file) {}

  ColumnRoles choose(bool drop_first) const {
    const Indices all = every_column();
    ColumnRoles roles{.features = all, .labels = {}};
    if (drop_first) std::erase(roles.features, 0);
    for (const std::string& list : options_->ignore_columns) {
      for (const Index column : find_all(list, all, "--ignore-column")) std::erase(roles.features, column);
    }
    if (!roles.features.empty()) roles.labels = find_labels(roles.features);
    for (const Index column : roles.labels) std::erase(roles.features, column);
    for (const std::string& list : options_->categorical_columns)
      std::ranges::copy(find_all(list, all, "--categorical"), std::back_inserter(roles.categorical));
    std::ranges::sort(roles.categorical);
    return roles;
  }

  Indices labels_beside(const Indices& features) const {
    if (asks_for_no_labels(*options_)) return {};
    Indices labels = among_all(trimmed(options_->label_column), "--label-column");
    const auto both = std::ranges::find_first_of(labels, features);
    if (both != labels.end()) {
      file_.fail(
          fmt::format("{} was a feature in training, so it cannot be the label; leave out --label-column",
                      table_->describe(*both)));
    }
    return labels;
  }

  Indices among_all(std::string_view list, std::string_view option) const {
    return find_all(list, every_column(), option);
  }

  void check(const ColumnRoles& roles) const {
    if (roles.features.empty()) {
      file_.fail(fmt::format("it has {}, which leaves none for features", counted(table_->count, "column")));
    }
  }

 private:
  Indices every_column() const {
    Indices all(table_->count);
    std::iota(all.begin(), all.end(), Index{0});
    return all;
  }

  bool is_text(Index column) const { return table_->holds_text(column); }

  template <class Test>
  Indices named(Test test) const {
    Indices found;
    for (Index column = 0; column < table_->names.size(); ++column) {
      if (test(table_->names[column])) found.push_back(column);
    }
    return found;
  }

  Indices called(std::string_view name) const {
    Indices exact = named([&](std::string_view other) { return other == name; });
    if (!exact.empty()) return exact;
    return named(
        [&](std::string_view other) { return lower_case(composed(other)) == lower_case(composed(name)); });
  }

  // `first` and `last` count among the columns that are `left`, and a number among all of the file's.
  Index find(std::string_view name, const Indices& left, std::string_view option) const {
    if (lower_case(name) == "first") return left.front();
    if (lower_case(name) == "last") return left.back();
    const Index number = parse_count(name).value_or(0);
    if (number >= 1 && number <= table_->count) return number - 1;
    const Indices found = called(name);
    if (found.size() == 1) return found.front();
    if (!found.empty())
      file_.fail(fmt::format("several columns are called {}; give {} a number", excerpt(name), option));
    file_.fail(fmt::format("{} {} is not one of its columns, which are 1 to {}{}", option, excerpt(name),
                           table_->count,
                           table_->names.empty() ? " and have no names" : ": " + excerpts(table_->names)));
  }

  Indices find_all(std::string_view list, const Indices& left, std::string_view option) const {
    FieldSplitter names(',');
    if (!called(list).empty() || !names.split(list) || names.fields().empty())
      return {find(list, left, option)};
    Indices found;
    for (const std::string_view name : names.fields()) found.push_back(find(name, left, option));
    return found;
  }

  Indices called_labels(const Indices& left) const {
    Indices found = named(is_label_name);
    // Anywhere else, `y` is as likely to be a coordinate.
    if (found.empty() && called("y") == Indices{left.front()} && called("x").empty() &&
        !is_text(left.back())) {
      found = {left.front()};
    }
    std::erase_if(found, [&](Index column) { return !std::ranges::binary_search(left, column); });
    return found;
  }

  Indices find_labels(const Indices& left) const {
    if (asks_for_no_labels(*options_)) return {};
    const std::string_view asked = trimmed(options_->label_column);
    Indices labelled = asked.empty() ? called_labels(left) : Indices{};
    if (options_->labels_optional && left.size() == options_->feature_columns() && labelled.empty())
      return {};
    if (!asked.empty()) return find_all(asked, left, "--label-column");

    if (labelled.size() > 1 && labelled.back() != left.back()) {
      file_.fail(fmt::format("either {} or {} could be the label; choose with --label-column",
                             table_->describe(labelled[0]), table_->describe(labelled[1])));
    }
    const Index label = labelled.empty() ? by_position(left) : labelled.back();
    const bool text_features =
        std::ranges::any_of(left, [&](Index column) { return column != label && is_text(column); });
    // Among other categories, a `class` in the middle may be a passenger's or a pupil's.
    const bool inner_class =
        label != left.front() && label != left.back() && lower_case(table_->name(label)) == "class";
    // As in `Gender,Age,Salary,Purchased`. A network's sizes settle it, since a category takes more inputs.
    const bool rival =
        label != left.back() && table_->ends_in_flag && !table_->names.empty() && options_->features == 0;
    if ((text_features || (rival && labelled.empty())) && !table_->declared &&
        (labelled.empty() || inner_class)) {
      file_.fail(fmt::format("several columns could be the label; choose one with --label-column {}",
                             table_->names.empty()
                                 ? fmt::format("first, last or a number up to {}", table_->count)
                                 : "and its name: " + excerpts(table_->names)));
    }
    return {label};
  }

  Index by_position(const Indices& left) const {
    const auto texts = std::ranges::count_if(left, [this](Index column) { return is_text(column); });
    return texts == 1 && is_text(left.front()) && !table_->declared ? left.front() : left.back();
  }

  const TableColumns* table_;
  const DataOptions* options_;
  Place file_;
};

}  // namespace

bool asks_for_no_labels(const DataOptions& options) {
  return lower_case(trimmed(options.label_column)) == "none";
}

ColumnRoles assign_roles(const TableColumns& table, const DataOptions& options, const Place& file) {
  const Chooser chooser(table, options, file);
  ColumnRoles roles = chooser.choose(table.has_row_names);
  // An index is a feature only if the network has an input to spare for it.
  if (table.has_row_names && !table.holds_text(0) && roles.features.size() + 1 == options.feature_columns()) {
    roles = chooser.choose(false);
  }
  chooser.check(roles);
  return roles;
}

ColumnRoles assign_labels(const TableColumns& table, std::vector<Index> features, const DataOptions& options,
                          const Place& file) {
  Indices labels = Chooser(table, options, file).labels_beside(features);
  return {.features = std::move(features), .labels = std::move(labels)};
}

std::vector<Index> find_columns(const TableColumns& table, std::string_view list, std::string_view option,
                                const Place& file) {
  return Chooser(table, DataOptions{}, file).among_all(list, option);
}

bool could_be_feature(const TableColumns& table, Index column, bool categorical) {
  return (categorical || !table.holds_text(column)) && (column != 0 || !table.has_row_names) &&
         !is_label_name(table.name(column));
}

}  // namespace dapsim
