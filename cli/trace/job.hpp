// What `dapsim trace` was asked to show.
#pragma once

#include <algorithm>

#include <dapsim/cli/setup.hpp>
#include <dapsim/kernels/emulator/activation.hpp>

namespace dapsim::cli {

/// The programs that take one matrix. --kernel names them as it does the products.
enum class Unary : std::uint8_t { doubling, transpose_rows, transpose_halves };

enum class Subject : std::uint8_t { product, one_matrix, network };

struct TraceJob {
  explicit TraceJob(const Arguments& arguments);

  std::string title() const;
  /// The options that give `sizes`, such as "--shape 4x4x4".
  std::string size_options() const;

  Setup setup;
  std::vector<std::string> kernels;  ///< two for a race
  Subject subject = Subject::product;
  /// M, K and N; or rows and columns; or a net's layers and then its batch.
  std::vector<Index> sizes;
  std::vector<std::filesystem::path> files;
  std::vector<Matrix> matrices;  ///< as the files hold them
  bool transpose_a;
  bool transpose_b;
  Activation hidden;
  Activation output;
};

}  // namespace dapsim::cli

template <>
inline constexpr auto dapsim::names<dapsim::cli::Unary> =
    std::to_array<std::string_view>({"doubling", "transpose-rows", "transpose-halves"});

namespace dapsim::cli {

/// All that --kernel can name.
inline constexpr auto traced_kernels = [] {
  std::array<std::string_view, names<Kernel>.size() + names<Unary>.size()> all;
  std::ranges::copy(names<Unary>, std::ranges::copy(names<Kernel>, all.begin()).out);
  return all;
}();

}  // namespace dapsim::cli
