#include <dapsim/io/topology_file.hpp>

#include <algorithm>
#include <array>
#include <cmath>

#include <fmt/format.h>

#include <dapsim/io/file/file_kind.hpp>
#include <dapsim/io/table/row_reader.hpp>
#include <dapsim/io/text/number.hpp>
#include <dapsim/io/topology/columns.hpp>

namespace dapsim {
namespace {

constexpr Index max_size = Index{1} << 31;
constexpr Index max_topology_layers = 100'000;
constexpr std::array<std::string_view, 3> product_columns{"M", "N", "K"};

using Row = std::vector<std::string>;

/// Without a comment at its end, or the empty fields before that.
Row cells_of(Fields fields) {
  Row cells(fields.begin(), fields.end());
  const auto comment = std::ranges::find_if(cells, [](const auto& cell) { return cell.starts_with('#'); });
  // A spreadsheet's #REF! for the first size would otherwise turn the layer into a heading.
  if (comment - cells.begin() != 1 || cells.size() == 2) cells.erase(comment, cells.end());
  while (!cells.empty() && cells.back().empty()) cells.pop_back();
  return cells;
}

/// pandas writes 32.0 in a column that has a gap, and NumPy writes 3.2e+01. But the point in 32.000 could be
/// a thousands separator.
std::optional<Index> parse_size(std::string_view text) {
  if (!text.ends_with(".0") && text.find_first_of("eE") == std::string_view::npos) return parse_count(text);
  const double size = parse_plain<double>(text).value_or(-1);
  const bool whole = size >= 0 && size <= static_cast<double>(max_size) && size == std::floor(size);
  return whole ? std::optional(static_cast<Index>(size)) : std::nullopt;
}

/// The sizes in one layer's row.
class Sizes {
 public:
  Sizes(const Row& row, const Place& place) : row_(&row), place_(place) {}

  Index at(Index column, std::string_view name, Index least = 1) const {
    if (column >= row_->size())
      place_.fail(fmt::format("the row ends after {}, with no {}", counted(row_->size(), "value"), name));
    const std::string_view text = (*row_)[column];
    const auto size = parse_size(text);
    if (!size || *size < least || *size > max_size) {
      place_.fail(fmt::format("column {} ({}) is {}, but must be a whole number from {} to {}", column + 1,
                              name, text.empty() ? "empty" : excerpt(text), least, max_size));
    }
    return *size;
  }

  /// A size that a list or a row may leave out, and that is then as small as it can be.
  Index optional(std::optional<Index> column, std::string_view name, Index least = 1) const {
    return column && *column < row_->size() && !(*row_)[*column].empty() ? at(*column, name, least) : least;
  }

 private:
  const Row* row_;
  Place place_;
};

TopologyLayer read_convolution(const std::string& name, const Row& row, const ConvolutionColumns& columns,
                               const Place& place) {
  const Sizes sizes(row, place);
  const std::array input{sizes.at(columns.input[0], "input height"),
                         sizes.at(columns.input[1], "input width")};
  const std::array filter{sizes.at(columns.filter[0], "filter height"),
                          sizes.at(columns.filter[1], "filter width")};
  const Index channels = sizes.at(columns.channels, "channels");
  const Index filters = sizes.at(columns.filters, "filters");
  const Index unnamed = columns.unnamed_stride.value_or(row.size());
  const Index across = unnamed < row.size() && parse_number(row[unnamed]) ? unnamed : columns.stride[1];
  const bool has_across = across < row.size() && !row[across].empty();
  const std::array stride{sizes.at(columns.stride[0], "stride"),
                          sizes.at(has_across ? across : columns.stride[0], "stride across")};

  Index patches = sizes.optional(columns.batch, "batch");
  for (Index axis = 0; axis < 2; ++axis) {
    const Index padding = columns.padding ? sizes.optional((*columns.padding)[axis], "padding", 0) : 0;
    const Index dilation = columns.dilation ? sizes.optional((*columns.dilation)[axis], "dilation") : 1;
    const Index room = input[axis] + 2 * padding;
    const Index reach = (filter[axis] - 1) * dilation + 1;
    if (reach > room) {
      place.fail(
          fmt::format("a {}x{} filter does not fit a {}x{} input", filter[0], filter[1], input[0], input[1]));
    }
    // SCALE-Sim rounds the output's size up, where most libraries round it down.
    const Index places = divide_up(room - reach, stride[axis]) + 1;
    if (places > max_size * max_size / patches) place.fail("the output is too large");
    patches *= places;
  }
  const Index window = filter[0] * filter[1];
  if (window > max_size) place.fail("the filter is too large");

  const Index groups = sizes.optional(columns.groups, "groups");
  // SCALE-Sim's mark for a depthwise layer, in which each channel has all the filters to itself.
  if (groups == 1 && name.find("DP") != std::string::npos) return {name, filters, window, patches, channels};
  if (channels % groups != 0 || filters % groups != 0) {
    place.fail(fmt::format("{} groups cannot have equal shares of {} and {}", groups,
                           counted(channels, "channel"), counted(filters, "filter")));
  }
  return {name, filters / groups, window * (channels / groups), patches, groups};
}

/// Reads rows in one of the two forms. A header says which, and what each column holds.
class Form {
 public:
  bool known() const { return known_; }

  void read_header(const Row& row, const Place& place) {
    Row lower(row.size());
    std::ranges::transform(row, lower.begin(), lower_case);
    std::array<Index, 3> places{};
    for (Index i = 0; i < places.size(); ++i) {
      places[i] =
          static_cast<Index>(std::ranges::find(lower, lower_case(product_columns[i])) - lower.begin());
    }
    if (std::ranges::max(places) < row.size()) {
      known_ = true;
      places_ = places;
      batch_ = batch_column(row);
      product_width_ = row.size();
    } else {
      convolution_ = convolution_columns(row, place);
      known_ = convolution_.has_value();
    }
    if (known_) name_ = name_column(row);
  }

  TopologyLayer read_layer(const Row& row, const Place& place) {
    const std::string name = name_ < row.size() ? row[name_] : "";
    if (lower_case(name) == "total") place.fail("a row of totals is not a layer: remove it");
    if (!known_ && row.size() > product_columns.size() + 2) convolution_ = ConvolutionColumns{};
    known_ = true;
    if (convolution_) return read_convolution(name, row, *convolution_, place);
    if (row.size() > product_width_ && parse_number(row[product_width_])) {
      place.fail(fmt::format(
          "{} values, but a product has {}: keep convolutions in a list of their own, write 1200, "
          "not 1,200, and name any 'Batch' column in the header",
          row.size(), product_width_));
    }
    const Sizes sizes(row, place);
    const auto size = [&](Index i) { return sizes.at(places_[i], product_columns[i]); };
    const std::array mnk{size(0), size(1), size(2)};
    // SCALE-Sim's batch of products is one for each head of an attention layer, with no matrix in common.
    return {name, mnk[0], mnk[2], mnk[1], sizes.optional(batch_, "batch")};
  }

 private:
  bool known_ = false;
  Index name_ = 0;
  std::optional<ConvolutionColumns> convolution_;
  std::array<Index, 3> places_{1, 2, 3};
  std::optional<Index> batch_;
  Index product_width_ = 1 + product_columns.size();
};

}  // namespace

std::vector<TopologyLayer> read_topology(const std::filesystem::path& path) {
  InputFile file = open_as(Content::layer_list, path);
  Form form;
  std::vector<TopologyLayer> layers;
  for (RowReader rows(file); rows.next();) {
    const Row row = cells_of(rows.fields());
    if (row.size() <= 1) continue;  // the name of a group of layers
    const bool has_number = std::any_of(
        row.begin() + 1, row.end(), [](const std::string& cell) { return parse_number(cell).has_value(); });
    if (!form.known() && !has_number) {
      form.read_header(row, rows.place());
      continue;
    }
    if (layers.size() == max_topology_layers)
      rows.place().fail(fmt::format("more than {} layers", max_topology_layers));
    layers.push_back(form.read_layer(row, rows.place()));
  }
  if (layers.empty())
    file.whole().fail("no layers; each row is a name and then M, N and K, or a convolution's 7 sizes");
  return layers;
}

}  // namespace dapsim
