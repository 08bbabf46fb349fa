#include <dapsim/study/text.hpp>

#include <algorithm>
#include <array>
#include <cctype>
#include <cmath>

#include <boost/algorithm/string/split.hpp>
#include <fmt/format.h>

namespace dapsim {
namespace {

constexpr std::size_t line_width = 100;

/// In characters of UTF-8, not bytes.
std::size_t width_of(std::string_view text) {
  return static_cast<std::size_t>(
      std::ranges::count_if(text, [](unsigned char byte) { return (byte & 0xC0U) != 0x80U; }));
}

}  // namespace

std::vector<std::string> split(std::string_view text, std::string_view separators) {
  std::vector<std::string> pieces;
  return boost::split(pieces, text,
                      [&](char letter) { return separators.find(letter) != std::string_view::npos; });
}

std::string printable(std::string text, std::string_view kept) {
  const auto is_control = [&](char letter) {
    return std::iscntrl(static_cast<unsigned char>(letter)) != 0 &&
           kept.find(letter) == std::string_view::npos;
  };
  std::ranges::replace_if(text, is_control, '?');
  return text;
}

Table::Table(std::string_view alignment, std::vector<std::string> header)
    : alignment_(alignment), has_header_(!header.empty()) {
  if (has_header_) add(std::move(header));
}

std::string Table::text() const {
  std::vector<std::size_t> widths;
  for (const auto& row : rows_) {
    widths.resize(std::max(widths.size(), row.size()));
    for (std::size_t i = 0; i < row.size(); ++i) widths[i] = std::max(widths[i], width_of(row[i]));
  }
  std::string text;
  const auto add_line = [&](const std::vector<std::string>& row) {
    for (std::size_t i = 0; i < row.size(); ++i) {
      const std::string padding(widths[i] - width_of(row[i]), ' ');
      const bool left = alignment_[std::min(i, alignment_.size() - 1)] == 'l';
      text += fmt::format("{}{}{}  ", left ? "" : padding, printable(row[i]), left ? padding : "");
    }
    text.erase(text.find_last_not_of(' ') + 1);
    text += '\n';
  };
  for (const auto& row : rows_) {
    add_line(row);
    if (!has_header_ || &row != rows_.data()) continue;
    std::vector<std::string> rule;
    rule.reserve(widths.size());
    for (const std::size_t width : widths) rule.emplace_back(width, '-');
    add_line(rule);
  }
  return text;
}

std::string paragraph(std::string_view text, std::size_t indent) {
  std::string lines;
  std::size_t column = indent;
  for (const std::string& word : split(text, " ")) {
    if (!lines.empty()) {
      const bool fits = column + 1 + width_of(word) <= line_width;
      lines += fits ? " " : fmt::format("\n{:{}}", "", indent);
      column = fits ? column + 1 : indent;
    }
    lines += word;
    column += width_of(word);
  }
  return lines + '\n';
}

std::string grouped(std::uint64_t count) {
  return count < 1000 ? std::to_string(count) : fmt::format("{},{:03}", grouped(count / 1000), count % 1000);
}

std::string figure(double value) {
  const double size = std::abs(value);
  if (value >= 99.95 && value < 1e18) return grouped(static_cast<std::uint64_t>(std::llround(value)));
  return size == 0 ? "0" : fmt::format("{:#.3g}", value);
}

std::string duration(double seconds) {
  struct Unit {
    double seconds;
    std::string_view name;
  };
  constexpr std::array<Unit, 6> units{
      {{86400, "days"}, {3600, "h"}, {60, "min"}, {1, "s"}, {1e-3, "ms"}, {1e-6, "µs"}}};
  const auto* unit = std::find_if(units.begin(), units.end() - 1,
                                  [&](Unit u) { return seconds >= u.seconds * (u.seconds > 1 ? 2 : 1); });
  return fmt::format("{} {}", figure(seconds / unit->seconds), unit->name);
}

std::string percent(double fraction) { return fmt::format("{:.1f}%", 100 * fraction); }

}  // namespace dapsim
