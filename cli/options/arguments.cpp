#include <dapsim/cli/options/arguments.hpp>

#include <sstream>

#include <boost/program_options.hpp>
#include <fmt/ranges.h>

#include <dapsim/io/file/input_file.hpp>
#include <dapsim/io/text/text.hpp>
#include <dapsim/simulator/base/error.hpp>

namespace dapsim::cli {
namespace {

namespace po = boost::program_options;

po::options_description describe(const std::vector<Option>& options) {
  po::options_description description;
  for (const Option& option : options) {
    const std::string name(option.names);
    if (option.takes == Takes::nothing) {
      description.add_options()(name.c_str(), po::bool_switch());
    } else if (option.repeats()) {
      auto* list = po::value<std::vector<std::string>>();
      description.add_options()(name.c_str(), option.takes_several() ? list->multitoken() : list);
    } else {
      description.add_options()(name.c_str(), po::value<std::string>());
    }
  }
  return description;
}

po::option operand_of(const std::string& word) {
  po::option operand;
  operand.position_key = 0;
  operand.original_tokens = {word};
  return operand;
}

bool takes(Takes what, const po::option& given, std::span<const Option> options) {
  const auto option = std::ranges::find(options, given.string_key, &Option::name);
  return option != options.end() && option->takes == what;
}

/// In `--ignore-column p q data.csv`, the columns end at the first file.
void end_columns_at_files(std::vector<po::option>& given, std::span<const Option> options) {
  const auto is_file = [](const std::string& word) {
    std::error_code unknown;
    return std::filesystem::exists(word, unknown) && !std::filesystem::is_directory(word, unknown);
  };
  std::vector<po::option> parted;
  for (const po::option& option : given) {
    parted.push_back(option);
    if (option.value.empty() || !takes(Takes::columns, option, options)) continue;
    const auto files = std::find_if(option.value.begin() + 1, option.value.end(), is_file);
    parted.back().value.assign(option.value.begin(), files);
    std::transform(files, option.value.end(), std::back_inserter(parted), operand_of);
  }
  given = std::move(parted);
}

/// In `--test a.csv b.csv`, with no other file, the second can only be the command's own data.
void return_operand(const Command& command, std::vector<po::option>& options) {
  const auto is_operand = [](const po::option& option) { return option.position_key >= 0; };
  if (!command.operands_are_data || std::ranges::any_of(options, is_operand)) return;
  const auto pair = std::ranges::find_if(options, [&](const po::option& option) {
    return option.value.size() == 2 && takes(Takes::data_set, option, command.options);
  });
  if (pair == options.end()) return;
  const po::option operand = operand_of(pair->value.back());
  pair->value.pop_back();
  options.push_back(operand);
}

/// Boost takes `-output` as `-o utput`, `-o=a.csv` as the file `=a.csv`, and `-o --json` as the file
/// `--json`.
void refuse_slips(const std::vector<po::option>& given, std::span<const Option> options) {
  const auto has_one_dash = [&](const std::string& word) {
    return word.starts_with('-') &&
           std::ranges::count(options, split(word.substr(1), "=")[0], &Option::name) > 0;
  };
  for (const po::option& option : given) {
    if (option.position_key >= 0 || option.value.empty()) continue;
    const std::string& typed = option.original_tokens.front();
    const std::string& value = option.value.front();
    const bool apart = option.original_tokens.size() > 1;
    if (apart && (value.starts_with("--") || has_one_dash(value)))
      throw InputError(fmt::format("{} needs a value before {}", typed, value));
    if (!apart && typed.starts_with("--")) continue;
    if (value.starts_with('='))
      throw InputError(
          fmt::format("write {} and its value with a space, and no '='", apart ? typed : typed.substr(0, 2)));
    if (has_one_dash(typed)) throw InputError(unknown_option(split(typed, "=")[0], options));
  }
}

/// A line of a config file as Boost wants it: the name in lower case, and no quotes around the value.
std::string plain_setting(std::string_view line) {
  line = line.substr(0, line.find('#'));
  const Index equals = line.find('=');
  if (equals == std::string_view::npos) return std::string(line);
  std::string_view value = trimmed(line.substr(equals + 1));
  if (value.size() >= 2 && value.back() == value.front() && (value.front() == '"' || value.front() == '\''))
    value = value.substr(1, value.size() - 2);
  return fmt::format("{}={}", lower_case(line.substr(0, equals)), value);
}

/// Boost's message, unless it would quote the user's text: Boost fills in its messages by repeated
/// replacement, which never ends if that text holds a placeholder such as %value%.
std::string complaint(const po::error& error, const Command& command, std::string_view dashes) {
  const auto* named = dynamic_cast<const po::error_with_option_name*>(&error);
  if (named == nullptr) return error.what();
  const std::string name = named->get_option_name();
  if (dynamic_cast<const po::invalid_config_file_syntax*>(named) != nullptr)
    return "an invalid line; write an option's name and its value, as in 'grid = 64'";
  if (dynamic_cast<const po::invalid_bool_value*>(named) != nullptr)
    return fmt::format("{} must be true or false", name);
  if (dynamic_cast<const po::unknown_option*>(named) != nullptr || name.find('%') != std::string::npos)
    return unknown_option(split(name, "=")[0], with_common_options(command), dashes);
  return error.what();
}

// A line at a time, since Boost's errors have no line number.
po::parsed_options read_config(const std::string& path, const Command& command,
                               const po::options_description& description) {
  constexpr Index max_lines = 10'000;
  InputFile file(path);
  po::parsed_options settings(&description);
  while (const auto line = file.read_line()) {
    if (file.place().line > max_lines)
      file.whole().fail(fmt::format("more than the limit of {} lines", max_lines));
    try {
      std::istringstream setting(plain_setting(*line));
      const po::parsed_options parsed = po::parse_config_file(setting, description);
      settings.options.insert(settings.options.end(), parsed.options.begin(), parsed.options.end());
    } catch (const po::error& error) {
      file.place().fail(complaint(error, command, ""));
    }
  }
  return settings;
}

}  // namespace

Arguments::Arguments(const Command& command, const std::vector<std::string>& words) : command_(&command) {
  const std::vector<Option> options = with_common_options(command);
  const po::options_description description = describe(options);
  po::variables_map values;
  try {
    const int whole_names_only =
        po::command_line_style::default_style & ~po::command_line_style::allow_guessing;
    po::parsed_options parsed =
        po::command_line_parser(words).options(description).style(whole_names_only).run();
    refuse_slips(parsed.options, options);
    end_columns_at_files(parsed.options, options);
    return_operand(command, parsed.options);
    po::store(parsed, values);
    operands_ = po::collect_unrecognized(parsed.options, po::include_positional);
  } catch (const po::error& error) {
    throw InputError(
        fmt::format("{}; see 'dapsim {} --help'", complaint(error, command, "--"), command.name));
  }
  if (values.contains("config")) {
    const auto path = values["config"].as<std::string>();
    try {
      po::store(read_config(path, command, description), values);
    } catch (const po::error& error) {
      throw InputError(fmt::format("{}: {}", path, complaint(error, command, "")));
    }
  }

  for (const auto& [name, value] : values) {
    if (const auto* on = boost::any_cast<bool>(&value.value())) {
      if (*on) values_[name] = {""};
    } else if (const auto* one = boost::any_cast<std::string>(&value.value())) {
      values_[name] = {*one};
    } else {
      values_[name] = value.as<std::vector<std::string>>();
    }
  }
}

std::vector<std::filesystem::path> Arguments::operands(Index least, Index most) const {
  if (operands_.size() < least || operands_.size() > most) {
    throw InputError(fmt::format("{}; usage: dapsim {} {}",
                                 operands_.size() < least
                                     ? "a file is missing"
                                     : fmt::format("'{}' was not expected", operands_[most]),
                                 command_->name, command_->usage));
  }
  return {operands_.begin(), operands_.end()};
}

std::vector<std::string> Arguments::all(std::string_view option) const {
  return has(option) ? values_.find(option)->second : std::vector<std::string>{};
}

std::optional<std::string> Arguments::text(std::string_view option) const {
  if (!has(option)) return std::nullopt;
  return all(option).back();
}

std::optional<Index> Arguments::whole(std::string_view option, Index least, Index most) const {
  if (!has(option)) return std::nullopt;
  return parse_whole(fmt::format("--{}", option), all(option).back(), least, most);
}

std::optional<float> Arguments::number(std::string_view option) const {
  if (!has(option)) return std::nullopt;
  return static_cast<float>(parse_number(fmt::format("--{}", option), all(option).back()));
}

std::string_view Arguments::one_of(const std::vector<std::string_view>& options) const {
  const auto given = [&](std::string_view option) { return has(option); };
  if (std::ranges::count_if(options, given) != 1) {
    throw InputError(fmt::format("{} needs {}--{}; for example: dapsim {} {}", command_->name,
                                 options.size() > 1 ? "exactly one of " : "", fmt::join(options, ", --"),
                                 command_->name, command_->example));
  }
  return *std::ranges::find_if(options, given);
}

void Arguments::refuse(const std::vector<std::string_view>& options, std::string_view when) const {
  for (const std::string_view option : options) {
    if (has(option)) throw InputError(fmt::format("--{} has no meaning {}", option, when));
  }
}

std::string unknown_option(std::string_view typed, std::span<const Option> options, std::string_view dashes) {
  std::vector<std::string> known;
  for (const Option& option : options) known.push_back(fmt::format("{}{}", dashes, option.name()));
  return fmt::format("unknown option '{}'{}", typed,
                     suggestion(typed, std::vector<std::string_view>(known.begin(), known.end())));
}

}  // namespace dapsim::cli
