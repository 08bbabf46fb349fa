// A command's arguments, from the command line and then from a --config file.
#pragma once

#include <filesystem>
#include <map>
#include <optional>

#include <dapsim/cli/command.hpp>
#include <dapsim/simulator/base/index.hpp>
#include <dapsim/simulator/base/names.hpp>
#include <dapsim/study/text.hpp>

namespace dapsim::cli {

/// Every failure here is an InputError that names the option.
class Arguments {
 public:
  Arguments(const Command& command, const std::vector<std::string>& words);

  /// The words that belong to no option. Throws unless there are from `least` to `most`.
  std::vector<std::filesystem::path> operands(Index least, Index most) const;

  bool has(std::string_view option) const { return values_.contains(option); }
  std::vector<std::string> all(std::string_view option) const;
  std::optional<std::string> text(std::string_view option) const;
  std::optional<Index> whole(std::string_view option, Index least = 0, Index most = max_whole) const;
  std::optional<float> number(std::string_view option) const;

  template <class Enum>
  std::optional<Enum> choice(std::string_view option) const {
    if (!has(option)) return std::nullopt;
    return from_name<Enum>(std::string("--").append(option), all(option).back());
  }

  /// Which one of `options` was given. Throws unless it is exactly one.
  std::string_view one_of(const std::vector<std::string_view>& options) const;
  /// Throws if any of `options` was given, saying that it has no meaning `when`.
  void refuse(const std::vector<std::string_view>& options, std::string_view when) const;

 private:
  const Command* command_;
  std::vector<std::string> operands_;
  std::map<std::string, std::vector<std::string>, std::less<>> values_;
};

/// Says so, and which of `options` may have been meant. `dashes` come before an option's name.
std::string unknown_option(std::string_view typed, std::span<const Option> options,
                           std::string_view dashes = "--");

}  // namespace dapsim::cli
