// Small operations on the text of files and of messages about them.
#pragma once

#include <span>
#include <string>
#include <string_view>

#include <dapsim/simulator/base/index.hpp>
#include <dapsim/simulator/base/names.hpp>

namespace dapsim {

inline constexpr std::string_view no_break_space = "\u00A0";

constexpr bool is_digit(char c) { return c >= '0' && c <= '9'; }
constexpr bool is_blank(char c) { return c == ' ' || c == '\t'; }

/// Without the spaces, tabs and no-break spaces at either end.
std::string_view trimmed(std::string_view text);
bool is_utf8(std::string_view text);
/// In Unicode's form NFC, so that an accent has one spelling. What is not UTF-8 is left as it is.
std::string composed(std::string_view text);
/// The same for texts that differ only in letter case or width, a no-break space or a final full stop.
std::string loosely(std::string_view text);

/// A file's text for a message: in quotes, cut short, and with nothing that would upset a terminal.
std::string excerpt(std::string_view text);
/// `'a', 'b', 'c'`, cut short.
std::string excerpts(std::span<const std::string> texts);
/// `1 value`, `2 values`, `3 classes`.
std::string counted(Index count, std::string_view noun);

}  // namespace dapsim
