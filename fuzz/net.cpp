// The text of --net.
#include <regex>

#include "harness.hpp"

namespace dapsim::fuzz {

void fuzz(std::string_view input) {
  // Images of millions of pixels are allowed, and their tables take seconds. Larger ones are refused at once.
  static const std::regex vast_image("(^|[^0-9])0*[1-9][0-9]{2,7}x|[xkpl]0*[1-9][0-9]{2,7}([^0-9]|$)",
                                     std::regex::icase);
  if (std::regex_search(input.begin(), input.end(), vast_image)) return;

  Model model{{}, parse_network(input), {}, {}, {}};
  if (!is_small(model.network)) return;
  const std::string text = model.network.describe();
  // An image that is only flattened has no word for that.
  if (text.find(':') != std::string::npos) {
    bool same = false;
    attempt([&] { same = parse_network(text).describe() == text; });
    require(same, "a net's description reads back");
  }
  model.weights = model.network.random_weights(1);
  check_model(model);
}

}  // namespace dapsim::fuzz
