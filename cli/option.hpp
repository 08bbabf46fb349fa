// One row of a command's table of options. The parser, the help, the man page, the completion and the
// checks on files all read these rows.
#pragma once

#include <filesystem>
#include <span>
#include <string_view>

namespace dapsim::cli {

struct Option {
  std::string_view names;  ///< the long one, and any letter after a comma
  /// What follows it, as the help shows it; empty for a switch. FILE and DATA are read, OUT is written, and
  /// one that ends in "..." may be repeated.
  std::string_view value;
  std::string_view help;
  std::span<const std::string_view> choices{};  ///< for completion
  /// Throws InputError if this output could replace a file of another kind. Someone who takes the option for
  /// a switch, and puts the data after it, must not lose that file.
  void (*guard)(const std::filesystem::path& output) = nullptr;

  constexpr std::string_view name() const { return names.substr(0, names.find(',')); }
  constexpr std::string_view letter() const { return names == name() ? "" : names.substr(name().size() + 1); }

  constexpr bool repeats() const { return value.ends_with("..."); }
  constexpr bool writes_file() const { return value.starts_with("OUT"); }
  constexpr bool reads_file() const {
    return value.starts_with("DATA") || value.find("FILE") != std::string_view::npos;
  }
};

}  // namespace dapsim::cli
