#include <dapsim/io/topology_file.hpp>

#include <algorithm>
#include <array>

#include <fmt/format.h>

#include <dapsim/io/number.hpp>
#include <dapsim/io/table/row_reader.hpp>

namespace dapsim {
namespace {

constexpr Index max_size = Index{1} << 31;
constexpr Index max_topology_layers = 100'000;
constexpr std::array<std::string_view, 3> product_columns{"M", "N", "K"};
constexpr std::array<std::string_view, 7> convolution_columns{
    "input height", "input width", "filter height", "filter width", "channels", "filters", "stride"};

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

/// Reads rows in one of the two forms. A header says which, and may put M, N and K in any order.
class Form {
 public:
  bool known() const { return convolution_.has_value(); }

  void read_header(const Row& row, const Place& place) {
    Row lower(row.size());
    std::ranges::transform(row, lower.begin(), lower_case);
    for (Index i = 0; i < product_columns.size(); ++i) {
      places_[i] =
          static_cast<Index>(std::ranges::find(lower, lower_case(product_columns[i])) - lower.begin());
    }
    if (std::ranges::max(places_) < row.size()) {
      convolution_ = false;
      product_width_ = row.size();
    } else if (row.size() > convolution_columns.size()) {
      check_convolution_header(lower, place);
      convolution_ = true;
    } else {
      places_ = {1, 2, 3};  // a title, not a header
    }
  }

  TopologyLayer read_layer(const Row& row, const Place& place) {
    if (lower_case(row[0]) == "total") place.fail("a row of totals is not a layer: remove it");
    if (!convolution_) convolution_ = row.size() > product_columns.size() + 2;
    if (*convolution_) return read_convolution(row, place);
    if (row.size() > product_width_ && parse_number(row[product_width_])) {
      place.fail(
          fmt::format("{} values, but a product has {}: keep convolutions in a list of their own, and write "
                      "1200, not 1,200",
                      row.size(), product_width_));
    }
    const auto size = [&](Index i) { return size_at(row, places_[i], product_columns[i], place); };
    const std::array mnk{size(0), size(1), size(2)};
    return {row[0], mnk[0], mnk[2], mnk[1]};
  }

 private:
  /// SCALE-Sim goes by position, and its own headers have slips, so only a plainly different order is
  /// refused.
  static void check_convolution_header(const Row& lower, const Place& place) {
    constexpr std::array<std::string_view, 3> last_three{"chan", "filter", "stride"};
    for (Index i = 0; i < last_three.size(); ++i) {
      if (lower[5 + i].find(last_three[i]) != std::string::npos) continue;
      place.fail(
          fmt::format("column {} is {}, where a list of convolutions has its {}; a list of products has the "
                      "columns M, N and K",
                      6 + i, excerpt(lower[5 + i]), convolution_columns[4 + i]));
    }
  }

  static Index size_at(const Row& row, Index column, std::string_view name, const Place& place) {
    if (column >= row.size())
      place.fail(fmt::format("the row ends after {}, with no {}", counted(row.size(), "value"), name));
    // pandas writes 32.0 in a column that has a gap. More zeros could follow a thousands separator.
    const std::string_view text = row[column];
    const auto size = parse_count(text.ends_with(".0") ? text.substr(0, text.size() - 2) : text);
    if (!size || *size == 0 || *size > max_size) {
      place.fail(fmt::format("column {} ({}) is {}, but must be a whole number from 1 to {}", column + 1,
                             name, row[column].empty() ? "empty" : excerpt(row[column]), max_size));
    }
    return *size;
  }

  static TopologyLayer read_convolution(const Row& row, const Place& place) {
    std::array<Index, convolution_columns.size()> sizes{};
    for (Index i = 0; i < sizes.size(); ++i) sizes[i] = size_at(row, i + 1, convolution_columns[i], place);
    const auto [height, width, filter_height, filter_width, channels, filters, stride] = sizes;
    const Index next = sizes.size() + 1;
    const Index stride_across =
        row.size() > next && parse_number(row[next]) ? size_at(row, next, "stride across", place) : stride;
    if (filter_height > height || filter_width > width) {
      place.fail(fmt::format("a {}x{} filter does not fit a {}x{} input", filter_height, filter_width, height,
                             width));
    }
    // SCALE-Sim rounds the output's size up, where most libraries round it down.
    const Index pixels = (divide_up(height - filter_height, stride) + 1) *
                         (divide_up(width - filter_width, stride_across) + 1);
    if (filter_height * filter_width > max_size) place.fail("the filter is too large");
    return {row[0], filters, filter_height * filter_width * channels, pixels};
  }

  std::optional<bool> convolution_;
  std::array<Index, 3> places_{1, 2, 3};
  Index product_width_ = 1 + product_columns.size();
};

}  // namespace

std::vector<TopologyLayer> read_topology(const std::filesystem::path& path) {
  InputFile file(path);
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
