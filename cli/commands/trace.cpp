// dapsim trace: a small run, step by step, as a web page or as text.
#include <nlohmann/json.hpp>

#include <dapsim/cli/files.hpp>
#include <dapsim/cli/operands.hpp>
#include <dapsim/cli/setup.hpp>
#include <dapsim/cli/trace/microcode.hpp>
#include <dapsim/cli/trace/programs.hpp>
#include <dapsim/cli/trace/text.hpp>
#include <dapsim/io/file/output_file.hpp>
#include <dapsim/viewer/page.hpp>
#include <dapsim/viewer/page/caption.hpp>

namespace dapsim::cli {
namespace {

constexpr auto engines = std::to_array<std::string_view>({"step", "bit"});

Json json_of(const Trace& trace) {
  Json json{{"kernel", trace.name}, {"cycles", trace.cycles().count()}};
  for (const Trace::Step& step : trace.steps) {
    json["steps"].push_back({{"action", action_of(step)},
                             {"cycles", step.whole_cycles().count()},
                             {"scope", step.scope},
                             {"caption", caption_of(trace, step)}});
  }
  return json;
}

void trace_kernels(const Arguments& arguments, const std::optional<std::string>& page, Output out) {
  arguments.refuse({"values", "bits", "instructions"}, "without --microcode");
  const TraceJob job(arguments);
  const Recording recording = record(job);

  add_run(out.json, job.setup, recording.ledger);
  out.text = fmt::format("{}, on {}\n\n", job.title(), job.setup.describe());
  Table table("lr", {"kernel", "steps", "cycles", "machine time"});
  for (const Trace& trace : recording.traces) {
    out.json["runs"].push_back(json_of(trace));
    table.add({trace.name, grouped(trace.steps.size()), grouped(trace.cycles()),
               duration(trace.machine.seconds(trace.cycles()))});
    if (!page) out.text += fmt::format("The {} kernel\n\n{}\n", trace.name, trace_text(trace));
  }
  out.text += table.text();
  if (page) write_file(*page, trace_page(job.title(), recording.traces));
}

void run_trace(const Arguments& arguments, Output out) {
  const auto page = arguments.text("output");
  (arguments.has("microcode") ? trace_microcode : trace_kernels)(arguments, page, out);
  out.text += page ? fmt::format("\nOpen {} in a browser.\n", *page)
                   : "\nAdd -o trace.html to watch this in a browser.\n";
}

}  // namespace

Command trace_command() {
  return {
      "trace",
      "Watch a kernel step by step, in a browser or the terminal",
      "[A B | --shape MxKxN | --net SIZES | --microcode NAME] [-o T.html]",
      "--kernel outer,inner -o race.html",
      {{"output,o", "OUT.html", "write a web page; without it, the steps are printed", {}, guard_page},
       {"kernel", "NAME...",
        "a product: outer, blocked, scalar, inner, systolic, auto or matrix-vector; or, for one matrix: "
        "doubling, transpose-rows or transpose-halves. Two names race on one clock (outer)",
        traced_kernels},
       {"race", "", "race the kernel against outer, outer against inner, or the two transpositions"},
       {"shape", "MxKxN", "instead of files: small whole numbers; MxN for one matrix (the size of the grid)"},
       option::transpose_a,
       option::transpose_b,
       {"net", "SIZES", "instead of one product: a forward and a backward pass of a net, such as 3:4:2"},
       {"batch", "N", "the net's patterns (the side of the grid)"},
       {"activation", "NAME", "of its hidden layers: sigmoid, bipolar, tanh, relu or linear (relu)",
        names<Activation>},
       {"output-activation", "NAME", "any of those, or softmax (linear)", names<Activation>},
       {"microcode", "NAME",
        "instead of a kernel: one add, multiply, integer-add or integer-multiply, bit plane by bit plane",
        names<Microcode>},
       {"values", "A,B...",
        "its operands, a pair for each PE, as in 1.5,-0.0625,9,8 (four that take different paths)"},
       {"bits", "N", "of its integers, up to 16 (8)"},
       {"instructions", "", "print each of its instructions, as well as each stage"},
       option::machine,
       {"grid", "N", "the side of the grid, up to 32 (4)"},
       option::format,
       {"engine", "NAME", "how the host finds the values: step, or bit for microcode (step)", engines},
       option::seed},
      run_trace};
}

}  // namespace dapsim::cli
