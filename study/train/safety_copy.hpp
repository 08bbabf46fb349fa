// The model as it stands, kept on the disk during a long run in case that is killed.
#pragma once

#include <filesystem>

#include <dapsim/mlp/training.hpp>

namespace dapsim {

/// A new file of its own, beside the output if there is one, or else where the run can write.
std::filesystem::path claim_model_name(const std::optional<std::filesystem::path>& output,
                                       std::string_view word);

class SafetyCopy {
 public:
  explicit SafetyCopy(std::optional<std::filesystem::path> output) : output_(std::move(output)) {}

  /// Returns any news: where it is, the first time, or a failure, after which the run goes on.
  std::optional<std::string> save(const Model& model, const Checkpoint& checkpoint);
  /// Once the result is safe.
  void remove() const;

 private:
  std::optional<std::filesystem::path> output_;
  std::filesystem::path path_;
  std::string said_;
};

}  // namespace dapsim
