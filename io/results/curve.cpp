#include <ostream>

#include <fmt/format.h>

#include <dapsim/io/file/output_file.hpp>
#include <dapsim/io/result_file.hpp>
#include <dapsim/io/results/marks.hpp>

namespace dapsim {
namespace {

template <class T>
std::string or_blank(const std::optional<T>& value) {
  return value ? fmt::format("{}", *value) : "";
}

}  // namespace

void write_curve(const std::filesystem::path& path, const Machine& machine, const TrainingResult& result) {
  write_file(path, [&](std::ostream& file) {
    file << curve_header << '\n';
    for (const StartResult& start : result.starts) {
      for (const EpochRecord& e : start.curve) {
        file << fmt::format("{},{},{},{},{},{},{}\n", e.epoch, e.loss, or_blank(e.accuracy),
                            machine.seconds(e.cycles), or_blank(e.validation_loss),
                            or_blank(e.validation_accuracy), e.start + 1);
      }
    }
  });
}

}  // namespace dapsim
