#include <dapsim/io/text/text.hpp>

#include <algorithm>
#include <cstdlib>
#include <memory>

#include <boost/locale/utf.hpp>
#include <fmt/format.h>
#include <utf8proc.h>

namespace dapsim {
namespace {

std::string normalised(std::string_view text, decltype(utf8proc_NFC)* form) {
  std::string copy(text);
  // NOLINTBEGIN(*-reinterpret-cast)
  const std::unique_ptr<utf8proc_uint8_t, void (*)(void*)> result(
      form(reinterpret_cast<const utf8proc_uint8_t*>(copy.c_str())), std::free);
  if (result) copy = reinterpret_cast<const char*>(result.get());
  // NOLINTEND(*-reinterpret-cast)
  return copy;
}

}  // namespace

std::string_view trimmed(std::string_view text) {
  while (!text.empty()) {
    if (is_blank(text.front())) {
      text.remove_prefix(1);
    } else if (is_blank(text.back())) {
      text.remove_suffix(1);
    } else if (text.starts_with(no_break_space)) {
      text.remove_prefix(no_break_space.size());
    } else if (text.ends_with(no_break_space)) {
      text.remove_suffix(no_break_space.size());
    } else {
      break;
    }
  }
  return text;
}

bool is_utf8(std::string_view text) {
  namespace utf = boost::locale::utf;
  for (const auto* next = text.begin(); next != text.end();) {
    if (!utf::is_valid_codepoint(utf::utf_traits<char>::decode(next, text.end()))) return false;
  }
  return true;
}

std::string composed(std::string_view text) { return normalised(text, utf8proc_NFC); }

std::string loosely(std::string_view text) {
  std::string key = normalised(text, utf8proc_NFKC_Casefold);
  if (key.ends_with('.')) key.pop_back();
  return key;
}

std::string excerpt(std::string_view text) {
  constexpr Index longest = 40;
  Index length = std::min(text.size(), longest);
  const bool utf8 = is_utf8(text);
  while (utf8 && !is_utf8(text.substr(0, length))) --length;

  std::string shown;
  for (const char c : text.substr(0, length)) {
    const auto byte = static_cast<unsigned char>(c);
    const bool printable = byte >= ' ' && byte != 0x7F && (utf8 || byte < 0x80);
    shown += printable ? std::string(1, c) : fmt::format("\\x{:02X}", byte);
  }
  return fmt::format("'{}{}'", shown, length < text.size() ? "..." : "");
}

std::string excerpts(std::span<const std::string> texts) {
  constexpr Index most = 12;
  std::string list;
  for (const std::string& text : texts.first(std::min(texts.size(), most))) {
    list += (list.empty() ? "" : ", ") + excerpt(text);
  }
  return texts.size() > most ? list + ", ..." : list;
}

std::string counted(Index count, std::string_view noun) {
  if (count == 1) return fmt::format("1 {}", noun);
  return fmt::format("{} {}{}", count, noun, noun.ends_with('s') ? "es" : "s");
}

}  // namespace dapsim
