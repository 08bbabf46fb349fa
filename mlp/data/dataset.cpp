#include <dapsim/mlp/data/dataset.hpp>

#include <zlib.h>

#include <dapsim/mlp/data/random.hpp>

namespace dapsim {

void draw_to_end(Dataset& data, Index count, std::uint64_t seed) {
  Random random(seed, Stream::split);
  for (Index left = data.patterns(); left > data.patterns() - count; --left) {
    const Index pick = random.below(left);
    for (Matrix* matrix : {&data.inputs, &data.targets}) {
      for (Index row = 0; row < matrix->rows(); ++row)
        std::swap((*matrix)(row, pick), (*matrix)(row, left - 1));
    }
  }
}

std::uint64_t fingerprint(const Dataset& data) {
  const auto checksum = [](const Matrix& matrix) -> std::uint64_t {
    const auto bytes = std::as_bytes(matrix.values());
    return crc32_z(0, reinterpret_cast<const Bytef*>(bytes.data()),
                   bytes.size());  // NOLINT(*-reinterpret-cast)
  };
  return checksum(data.inputs) << 32U | checksum(data.targets);
}

}  // namespace dapsim
