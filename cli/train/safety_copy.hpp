// The model as it stands, kept on the disk during a long run in case that is killed.
#pragma once

#include <filesystem>

#include <dapsim/cli/progress.hpp>
#include <dapsim/mlp/training.hpp>

namespace dapsim::cli {

/// A new file of its own, beside the output if there is one, or else where the run can write.
std::filesystem::path claim_model_name(const std::optional<std::string>& output, std::string_view word);

class SafetyCopy {
 public:
  explicit SafetyCopy(std::optional<std::string> output) : output_(std::move(output)) {}

  /// It says where the first time. A failure is told too, but the run goes on.
  void save(const Model& model, const Checkpoint& checkpoint, ProgressBar& bar);
  /// Once the result is safe.
  void remove() const;

 private:
  std::optional<std::string> output_;
  std::filesystem::path path_;
  std::string said_;
};

}  // namespace dapsim::cli
