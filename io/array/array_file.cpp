#include <dapsim/io/array/array_file.hpp>

#include <dapsim/io/array/idx.hpp>
#include <dapsim/io/array/matrix_market.hpp>
#include <dapsim/io/array/npy.hpp>

namespace dapsim {

std::optional<Array> read_if_array(InputFile& file) {
  if (is_npy(file)) return read_npy(file);
  if (is_idx(file)) return read_idx(file);
  if (is_matrix_market(file)) return read_matrix_market(file);
  return std::nullopt;
}

}  // namespace dapsim
