#include <dapsim/cli/sweep/values.hpp>

#include <algorithm>
#include <cmath>

#include <fmt/format.h>

#include <dapsim/cli/options/arguments.hpp>
#include <dapsim/simulator/base/error.hpp>

namespace dapsim::cli {
namespace {

void add_range(std::vector<double>& values, std::string_view what, const std::string& text,
               std::size_t dots) {
  const std::size_t sign = text.find_first_of("+*", dots);
  const bool adds = sign != std::string::npos && text[sign] == '+';
  const double first = parse_number(what, text.substr(0, dots));
  const double last = parse_number(what, text.substr(dots + 2, sign - (dots + 2)));
  const double step = sign == std::string::npos ? 2 : parse_number(what, text.substr(sign + 1));
  if (last < first || (adds ? step <= 0 : step <= 1 || first <= 0)) {
    throw InputError(fmt::format(
        "{}: the range '{}' does not rise; write 1..64 to double, 16..32+4 to add or 1..1000*10 to multiply",
        what, text));
  }
  for (int i = 0; values.size() <= max_points; ++i) {
    // Twelve digits, so that 0.1..0.3+0.1 ends at 0.3.
    const double exact = adds ? first + i * step : first * std::pow(step, i);
    const double value =
        exact == std::floor(exact) ? exact : parse_number(what, fmt::format("{:.12g}", exact));
    if (value > last) return;
    values.push_back(value);
  }
  throw InputError(fmt::format("{}: the range '{}' has more than {} values", what, text, max_points));
}

}  // namespace

std::vector<double> parse_values(std::string_view what, std::string_view text) {
  std::vector<double> values;
  for (const std::string& item : split(text, ",")) {
    const std::size_t dots = item.find("..");
    dots == std::string::npos ? values.push_back(parse_number(
                                    fmt::format("{}: each part of a list such as 8,12 or 1..64", what), item))
                              : add_range(values, what, item, dots);
  }
  std::ranges::sort(values);
  values.erase(std::ranges::unique(values).begin(), values.end());
  return values;
}

std::vector<double> parse_sizes(std::string_view what, std::string_view text) {
  std::vector<double> values = parse_values(what, text);
  for (const double value : values) parse_whole(what, fmt::format("{}", value), 1);
  return values;
}

}  // namespace dapsim::cli
