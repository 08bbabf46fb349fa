#include <dapsim/cli/trace/microcode.hpp>

#include <fmt/format.h>
#include <nlohmann/json.hpp>

#include <dapsim/cli/setup.hpp>
#include <dapsim/cli/trace/bit_text.hpp>
#include <dapsim/io/file/output_file.hpp>
#include <dapsim/simulator/machine_file.hpp>
#include <dapsim/viewer/page.hpp>

namespace dapsim::cli {
namespace {

using Pairs = std::vector<std::array<double, 2>>;

/// Each pair takes another path through the routine.
Pairs examples(Microcode routine, Index bits) {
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

Pairs pairs_of(const std::vector<std::string>& lists) {
  Pairs pairs;
  for (const std::string& list : lists) {
    const std::vector<std::string> words = split(list, ",");
    if (words.size() % 2 != 0)
      throw InputError(fmt::format("--values takes pairs of operands, as in 1.5,-0.0625, not '{}'", list));
    for (Index i = 0; i < words.size(); i += 2)
      pairs.push_back({parse_number("an operand", words[i]), parse_number("an operand", words[i + 1])});
  }
  return pairs;
}

Ledger ledger_of(Microcode routine, const BitTrace& trace) {
  constexpr std::array primitives{Primitive::add, Primitive::multiply, Primitive::add,
                                  Primitive::multiply_add};
  Ledger ledger;
  ledger.scopes[""][primitives[index_of(routine)]] = {1, Cycles(trace.cycles())};
  return ledger;
}

}  // namespace

void trace_microcode(const Arguments& arguments, const std::optional<std::string>& page, Output out) {
  arguments.operands(0, 0);
  arguments.refuse({"kernel", "race", "shape", "transpose-a", "transpose-b", "net", "batch", "activation",
                    "output-activation", "machine", "grid", "format", "engine", "seed"},
                   "with --microcode, which runs one routine on a few of dap510's PEs");
  if (page) arguments.refuse({"instructions"}, "with -o: the page has every instruction");
  const auto routine = arguments.choice<Microcode>("microcode").value_or(Microcode::add);
  if (is_real(routine)) arguments.refuse({"bits"}, "for a real24");
  const Index bits = arguments.whole("bits", 1).value_or(8);
  Setup setup(arguments);
  setup.machine = load_machine("dap510");
  const BitTrace trace = record_microcode(
      routine, arguments.has("values") ? pairs_of(arguments.all("values")) : examples(routine, bits), bits);

  add_run(out.json, setup, ledger_of(routine, trace));
  if (!is_real(routine)) out.json["format"] = fmt::format("uint{}", bits);
  for (const BitTrace::Stage& stage : trace.stages)
    out.json["stages"].push_back({{"purpose", stage.purpose}, {"cycles", stage.last + 1 - stage.first}});
  Table results("ll");
  for (const BitTrace::Pe& pe : trace.pes) {
    out.json["results"].push_back(pe.result ? Json(*pe.result) : Json());
    results.add(
        {fmt::format("PE {}", out.json["results"].size()), fmt::format("{} = {}", pe.sum, pe.answer())});
  }

  out.text = fmt::format("{}, on the 1-bit PEs of {}\n\n", trace.title, setup.machine.name);
  if (page) write_file(*page, trace_page(setup.machine, trace));
  if (!page) out.text += bit_trace_text(trace, arguments.has("instructions"));
  out.text +=
      fmt::format("{}\n{} cycles, {}, for all {} PEs at once.\n", results.text(), grouped(trace.cycles()),
                  duration(setup.machine.seconds(Cycles(trace.cycles()))), grouped(setup.machine.pes()));
}

}  // namespace dapsim::cli
