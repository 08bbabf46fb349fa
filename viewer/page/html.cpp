#include <dapsim/viewer/page/html.hpp>

#include <algorithm>
#include <initializer_list>
#include <utility>

namespace dapsim {
namespace {

using Escape = std::pair<char, std::string_view>;

std::string escaped(std::string_view text, std::initializer_list<Escape> escapes) {
  std::string result;
  result.reserve(text.size());
  for (const char letter : text) {
    const auto* escape = std::ranges::find(escapes, letter, &Escape::first);
    result += escape == escapes.end() ? std::string_view(&letter, 1) : escape->second;
  }
  return result;
}

}  // namespace

// Both "</script" and "<!--" begin with a '<', which JSON has only inside strings, where it may be escaped.
std::string script_safe(std::string_view json) { return escaped(json, {{'<', "\\u003c"}}); }

std::string html_escaped(std::string_view text) {
  return escaped(text, {{'&', "&amp;"}, {'<', "&lt;"}, {'>', "&gt;"}, {'"', "&quot;"}, {'\'', "&#39;"}});
}

}  // namespace dapsim
