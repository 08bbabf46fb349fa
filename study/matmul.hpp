// What `dapsim matmul` does: one product, by the kernel and with the streaming that its price calls for.
#pragma once

#include <filesystem>

#include <dapsim/mlp/cost.hpp>

namespace dapsim {

/// A is m by k, and B is k by n.
struct ProductShape {
  Index m = 0;
  Index k = 0;
  Index n = 0;

  std::string text() const;
};

struct MatmulRequest {
  std::vector<std::filesystem::path> files{};  ///< of A and B
  std::optional<ProductShape> shape{};         ///< instead of files: random values
  bool transpose_a = false;
  bool transpose_b = false;
  Kernel kernel = Kernel::outer;
  std::uint64_t seed = 1;
  std::optional<std::filesystem::path> output{};
};

struct MatmulOutcome {
  ProductShape shape;
  Kernel kernel;  ///< that `automatic` chose
  MemoryPlan memory;
  Matrix values;  ///< only a shape on the count engine, where a product need not fit
  Ledger ledger;
};

MatmulOutcome run_matmul(const Machine& machine, const EmulatorOptions& options,
                         const MatmulRequest& request);
/// Likewise for operands that are in memory.
MatmulOutcome run_matmul(const Machine& machine, const EmulatorOptions& options, Kernel kernel, View a,
                         View b);

}  // namespace dapsim
