// dapsim matmul: one matrix product on the array.
#include <nlohmann/json.hpp>

#include <dapsim/cli/operands.hpp>
#include <dapsim/cli/setup.hpp>
#include <dapsim/io/matrix_file.hpp>
#include <dapsim/mlp/cost.hpp>
#include <dapsim/mlp/data/random.hpp>

namespace dapsim::cli {
namespace {

constexpr Index most_shown = 12;  // rows and columns

void show_result(const Matrix& c, Output out) {
  if (c.rows() > most_shown || c.cols() > most_shown) {
    out.text += "\nThe result is too large to show: save it with -o FILE.\n";
    return;
  }
  Table table("r");
  for (Index row = 0; row < c.rows(); ++row) {
    const auto values = c.values().subspan(row * c.cols(), c.cols());
    std::vector<std::string> cells;
    for (const float value : values) cells.push_back(fmt::format("{}", value));
    table.add(cells);
    out.json["result"].push_back(std::vector(values.begin(), values.end()));
  }
  out.text += "\n" + table.text();
}

void run_matmul(const Arguments& arguments, Output out) {
  const Setup setup(arguments);
  const bool counting = setup.emulator.engine == Engine::count;
  if (counting) arguments.refuse({"output"}, "on the count engine, which computes no values");
  const auto output = arguments.text("output");
  if (output) check_matrix_output(*output);
  Random random(setup.seed, Stream::data);
  const auto blank = [&](Index rows, Index cols) {
    return counting ? Matrix::without_values(rows, cols) : Matrix::unfilled(rows, cols);
  };
  const auto priced = [&](View a, View b) {
    Price cost = price_product(setup.machine, setup.emulator, setup.kernel, a, b);
    if (!counting) cost.memory.require_fit(setup.machine);
    return cost;
  };
  if (const auto text = arguments.text("shape")) {
    const Shape shape = parse_shape(*text);
    priced(shape_only(shape.m, shape.k), shape_only(shape.k, shape.n));
  }
  const Operands operands(arguments, [&](Index rows, Index cols) {
    Matrix matrix = blank(rows, cols);
    if (!counting) random.fill(matrix.view().t(), -1, 1);
    return matrix;
  });
  const Shape shape = operands.shape();
  const Price cost = priced(operands.a(), operands.b());
  Emulator emulator(setup.machine, setup.emulator);
  Matrix c = blank(shape.m, shape.n);
  multiply_as_priced(emulator, cost, operands.a(), operands.b(), c);
  c.view().before_host_use();  // so that a device's time, and any overflow there, are seen
  if (output) write_matrix(*output, c);

  const Ledger ledger = emulator.ledger();
  out.json = {{"shape", {shape.m, shape.k, shape.n}}, {"kernel", name_of(cost.kernel)}};
  Table table("l");
  table.add({"machine time", machine_time(setup.machine, ledger.cycles())});
  add_work(table, out.json, setup.machine, ledger);
  add_memory(table, out.json, setup.machine, ledger, cost.memory);
  add_run(out.json, setup, ledger);
  out.text = fmt::format("{} by the {} kernel on {}\n\n{}\n{}", shape.text(), name_of(cost.kernel),
                         setup.describe(), table.text(), primitive_table(ledger.total()));
  if (!output && !counting && !operands.files().empty()) show_result(c, out);
}

}  // namespace

Command matmul_command() {
  return {
      "matmul",
      "Multiply two matrices on the grid",
      "A B [-o C] | --shape MxKxN",
      "a.csv b.npy -o c.csv",
      {{"output,o", "OUT", "write the result as .csv, .tsv or .npy"},
       option::shape,
       option::transpose_a,
       option::transpose_b,
       option::machine,
       option::grid,
       option::format,
       option::kernel,
       option::sum,
       {"engine", "NAME", "fast, step, bit, gpu, or count for cycles with no values (fast)", names<Engine>},
       option::device,
       option::threads,
       option::seed},
      run_matmul};
}

}  // namespace dapsim::cli
