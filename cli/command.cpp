#include <dapsim/cli/command.hpp>

#include <nlohmann/json.hpp>

namespace dapsim::cli {

std::vector<Command> all_commands() {
  return {reproduce_command(), cost_command(),  matmul_command(),  train_command(),  predict_command(),
          sweep_command(),     trace_command(), machine_command(), devices_command()};
}

std::vector<Option> with_common_options(const Command& command) {
  std::vector<Option> options = command.options;
  options.insert(options.end(), common_options.begin(), common_options.end());
  return options;
}

// Class and file names may be any bytes, but JSON must be UTF-8.
std::string json_text(const Json& json, int indent) {
  return json.dump(indent, ' ', false, Json::error_handler_t::replace) + '\n';
}

}  // namespace dapsim::cli
