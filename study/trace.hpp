// What `dapsim trace` does: records a small run for `trace_page` to show.
#pragma once

#include <algorithm>
#include <filesystem>

#include <dapsim/kernels/emulator.hpp>
#include <dapsim/kernels/emulator/activation.hpp>
#include <dapsim/viewer/bit_trace.hpp>
#include <dapsim/viewer/record/trace.hpp>

namespace dapsim {

/// The programs that take one matrix. They are named among the kernels, as the products are.
enum class Unary : std::uint8_t { doubling, transpose_rows, transpose_halves };

template <>
inline constexpr auto names<Unary> =
    std::to_array<std::string_view>({"doubling", "transpose-rows", "transpose-halves"});

inline constexpr auto traced_kernels = [] {
  std::array<std::string_view, names<Kernel>.size() + names<Unary>.size()> all;
  std::ranges::copy(names<Unary>, std::ranges::copy(names<Kernel>, all.begin()).out);
  return all;
}();

inline bool is_unary(std::string_view kernel) { return std::ranges::count(names<Unary>, kernel) > 0; }

// What to trace on, unless someone chooses.
inline constexpr Index default_traced_side = 4;
inline constexpr Engine default_traced_engine = Engine::step;

/// With no `net`, `shape` or `files`, the matrices are the size of the grid.
struct TraceRequest {
  std::vector<std::string>
      kernels{};      ///< of the `traced_kernels`: two for a race, or none for the outer product
  bool race = false;  ///< gives a lone kernel its usual rival
  std::vector<std::filesystem::path> files{};
  std::vector<Index> shape{};  ///< M, K and N, or one matrix's rows and columns
  bool transpose_a = false;
  bool transpose_b = false;
  std::optional<std::string> net{};  ///< a forward and a backward pass of a dense net, such as "3:4:2"
  std::optional<Index> batch{};
  // ReLU and linear layers keep the numbers short, where one sigmoid would take twenty steps.
  Activation activation = Activation::relu;
  Activation output_activation = Activation::linear;
  std::uint64_t seed = 1;
};

struct TraceOutcome {
  std::string title;
  std::vector<Trace> traces{};  ///< one for each kernel
  Ledger ledger{};              ///< of them all
};

/// If the run is too large, the InputError names a smaller one that is known to fit.
TraceOutcome run_trace(const Machine& machine, const EmulatorOptions& options, const TraceRequest& request);

struct MicrocodeRequest {
  Microcode routine = Microcode::add;
  /// A pair for each PE. With none, there are four that take different paths.
  std::vector<std::array<double, 2>> operands{};
  Index integer_bits = 8;
};

struct MicrocodeOutcome {
  Machine machine;  ///< whose microcode it is
  BitTrace trace;
  Ledger ledger;
};

MicrocodeOutcome run_trace(const MicrocodeRequest& request);

}  // namespace dapsim
