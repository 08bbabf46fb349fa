// One add or multiply, an instruction at a time.
#include <dapsim/simulator/machine_file.hpp>
#include <dapsim/study/trace.hpp>

namespace dapsim {
namespace {

/// Each pair takes another path through the routine.
std::vector<std::array<double, 2>> examples(Microcode routine, Index bits) {
  // Alignment; cancellation; a carry into a new digit; a swap, and rounding up through every digit.
  if (routine == Microcode::add) return {{1.5, 0.03125}, {1, -0.99609375}, {9, 8}, {0.5, 65535}};
  // A leading zero digit; none, and a sign; rounding; zero.
  if (routine == Microcode::multiply) return {{1.5, 2}, {-12, 10}, {4095, 4095}, {7, 0}};
  const auto fitted = [&](Index number) {
    return static_cast<double>(number % (Index{1} << std::min(bits, max_watched_integer_bits)));
  };
  return {
      {fitted(5), fitted(10)}, {fitted(127), 1}, {fitted(13), fitted(11)}, {fitted(65535), fitted(65535)}};
}

Ledger ledger_of(Microcode routine, const BitTrace& trace) {
  constexpr std::array primitives{Primitive::add, Primitive::multiply, Primitive::add,
                                  Primitive::multiply_add};
  Ledger ledger;
  ledger.scopes[""][primitives[index_of(routine)]] = {1, Cycles(trace.cycles())};
  return ledger;
}

}  // namespace

MicrocodeOutcome run_trace(const MicrocodeRequest& request) {
  const auto& [routine, operands, bits] = request;
  BitTrace trace = record_microcode(routine, operands.empty() ? examples(routine, bits) : operands, bits);
  Ledger ledger = ledger_of(routine, trace);
  return {load_machine("dap510"), std::move(trace), std::move(ledger)};
}

}  // namespace dapsim
