// Text for people: tables, paragraphs and quantities, and the numbers that people type.
#pragma once

#include <string>
#include <vector>

#include <dapsim/simulator/base/index.hpp>
#include <dapsim/simulator/cycles.hpp>

namespace dapsim {

/// Columns as wide as their contents.
class Table {
 public:
  /// `alignment` has an 'l' or an 'r' for each column; the last letter serves any that are left.
  Table(std::string_view alignment, std::vector<std::string> header = {});
  void add(std::vector<std::string> row) { rows_.push_back(std::move(row)); }
  std::string text() const;

 private:
  std::string alignment_;
  std::vector<std::vector<std::string>> rows_;
  bool has_header_;
};

/// The pieces between any of the `separators`, empty ones too.
std::vector<std::string> split(std::string_view text, std::string_view separators);

/// With ? for each control character but those that are `kept`: a user's text must not drive the terminal.
std::string printable(std::string text, std::string_view kept = "");

/// Broken into lines that fit a terminal, with all but the first indented.
std::string paragraph(std::string_view text, std::size_t indent = 0);

/// 1,234,567
std::string grouped(std::uint64_t count);
inline std::string grouped(Cycles cycles) { return grouped(cycles.count()); }
/// Three significant digits, or all of the whole part: 0.0123, 79.0, 14,020
std::string figure(double value);
/// 79.0 µs, 1.20 s, 3.50 h
std::string duration(double seconds);
std::string percent(double fraction);

inline constexpr Index max_whole = Index{1} << 53;  ///< JSON readers hold no more exactly

/// Each throws an InputError, in which `what` names the number.
Index parse_whole(std::string_view what, std::string_view text, Index least = 0, Index most = max_whole);
double parse_number(std::string_view what, std::string_view text);

}  // namespace dapsim
