// dapsim sweep: prices over ranges of shapes and machines, and where the best kernel changes.
#include <algorithm>
#include <cmath>
#include <ostream>

#include <fmt/format.h>
#include <nlohmann/json.hpp>

#include <dapsim/cli/options/network_options.hpp>
#include <dapsim/cli/report/report.hpp>
#include <dapsim/cli/sweep/output.hpp>
#include <dapsim/io/file/extension.hpp>
#include <dapsim/io/file/output_file.hpp>
#include <dapsim/study/text.hpp>

namespace dapsim::cli {
namespace {

void run_sweep(const Arguments& arguments, Output out) {
  arguments.operands(0, 0);
  const auto output = arguments.text("output");
  const std::string extension = extension_of(output.value_or(""));
  if (output && extension != ".csv" && extension != ".json" && !is_stream(*output))
    throw InputError(fmt::format("{}: a sweep is written as .csv or .json", *output));
  const Sweep sweep = run_sweep(arguments);
  if (arguments.has("json") || arguments.has("report") || extension == ".json") out.json = as_json(sweep);
  if (output)
    write_file(*output, [&](std::ostream& file) {
      extension == ".json" ? void(file << json_text(out.json)) : write_csv(file, sweep);
    });
  if (output && is_stream(*output)) return;
  out.text = fmt::format("{}\n{}\n{}", heading(sweep),
                         output ? fmt::format("{} points are in {}.\n", grouped(sweep.points.size()), *output)
                                : price_table(sweep),
                         crossover_text(sweep));
}

}  // namespace

Command sweep_command() {
  return {"sweep",
          "Price every mix of some sizes, machines and kernels",
          "--shape MxKxN | --net SIZES [-o OUT.csv|OUT.json]",
          "--net 32:32:10 --batch 1..4096 --kernel all",
          {{"shape", "MxKxN",
            "a product; each size may be a LIST, which is 8,12 or 1..64 (doubling) or 16..32+4"},
           {"net",
            "SIZES...",
            "a network, each of whose sizes may be a LIST; or several networks",
            {},
            Takes::words},
           {"batch", "LIST", "patterns in the pass (1024)"},
           {"kernel", "NAMES", "kernels with commas between them, or all (outer)", product_kernels},
           {"grid", "LIST", "sides of the grid (the machine's)"},
           {"bits", "LIST", "word lengths (the format's)"},
           {"cost",
            "NAME=LIST...",
            "factors on a primitive's cost, or on its .array or .alu part, or on all 'buses' or 'arithmetic'",
            {},
            Takes::words},
           {"machine", "NAME|FILE...", "built-in machines or machine files (dap510c)", {}, Takes::inputs},
           {"output,o", "OUT", "write every point as .csv or .json", {}, Takes::output},
           option::report,
           option::pass,
           option::activation,
           option::priced_output_activation,
           option::priced_loss,
           option::format,
           option::threads},
          run_sweep};
}

}  // namespace dapsim::cli
