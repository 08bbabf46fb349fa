#include <dapsim/io/dataset/lost_digits.hpp>

#include <algorithm>
#include <cmath>
#include <limits>
#include <utility>

#include <fmt/format.h>

#include <dapsim/io/text/text.hpp>

namespace dapsim {

void LostDigits::see(const TableReader& table, std::span<const Index> features,
                     std::span<const float> values) {
  constexpr float few_steps = 16 * std::numeric_limits<float>::epsilon();
  if (!std::exchange(begun_, true)) {
    for (Index i = 0; i < features.size(); ++i) {
      const std::string_view text = table.text(features[i]);
      if (values[i] != 0) suspects_.push_back({i, features[i], values[i], std::string(text)});
    }
  }
  std::erase_if(suspects_, [&](const Suspect& suspect) {
    return std::abs(values[suspect.feature] - suspect.value) > few_steps * std::abs(suspect.value);
  });
  for (Suspect& suspect : suspects_) {
    // Between `7` and `7.0` nothing is lost.
    const std::string_view text = table.text(suspect.column);
    if (values[suspect.feature] == suspect.value && text != suspect.text &&
        std::ranges::count_if(text, is_digit) > std::numeric_limits<float>::digits10) {
      suspect.twin = text;
    }
  }
}

void LostDigits::report(const TableColumns& columns, const Place& file,
                        std::vector<std::string>& warnings) const {
  for (const Suspect& suspect : suspects_) {
    if (suspect.twin.empty()) continue;
    warnings.push_back(fmt::format(
        "{}: {} varies only past the 7 digits that a float holds, so {} and {} are read as one "
        "value; subtract a constant from the column",
        file.text(), columns.describe(suspect.column), excerpt(suspect.text), excerpt(suspect.twin)));
  }
}

}  // namespace dapsim
