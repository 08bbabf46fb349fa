#include <dapsim/study/train/safety_copy.hpp>

#include <fmt/format.h>

#include <dapsim/io/file/output_file.hpp>
#include <dapsim/io/model_file.hpp>

namespace dapsim {

namespace fs = std::filesystem;

fs::path claim_model_name(const std::optional<fs::path>& output, std::string_view word) {
  if (output && !is_stream(*output)) return claim_beside(*output, word);
  const fs::path folder = is_writable(".") ? "" : fs::temp_directory_path();
  return claim_beside(folder / fmt::format("{}.onnx", word), "");
}

std::optional<std::string> SafetyCopy::save(const Model& model, const Checkpoint& checkpoint) {
  std::string news;
  try {
    if (path_.empty()) path_ = claim_model_name(output_, "checkpoint");
    write_model(path_, model, &checkpoint);
    news = fmt::format("keeping a checkpoint in {} until the run ends", path_.native());
  } catch (const std::runtime_error& error) {
    news = fmt::format("cannot keep a checkpoint: {}", error.what());
  }
  if (std::exchange(said_, news) == news) return std::nullopt;
  return news;
}

void SafetyCopy::remove() const {
  std::error_code ignored;
  if (!path_.empty()) fs::remove(path_, ignored);
}

}  // namespace dapsim
