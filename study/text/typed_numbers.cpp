#include <cmath>

#include <fmt/format.h>

#include <dapsim/io/text/number.hpp>
#include <dapsim/simulator/base/error.hpp>
#include <dapsim/study/text.hpp>

namespace dapsim {

Index parse_whole(std::string_view what, std::string_view text, Index least, Index most) {
  const auto number = parse_plain<Index>(text);
  if (!number || *number < least || *number > most) {
    throw InputError(fmt::format("{} must be a whole number from {} to {}, not '{}'", what, least,
                                 most == max_whole ? "2^53" : std::to_string(most), text));
  }
  return *number;
}

double parse_number(std::string_view what, std::string_view text) {
  const auto number = parse_plain<double>(text);
  if (!number || !(std::abs(*number) < 3e38))
    throw InputError(fmt::format("{} must be a number such as 0.25, not '{}'", what, text));
  return *number;
}

}  // namespace dapsim
