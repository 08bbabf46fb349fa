#include <dapsim/cli/trace/job.hpp>

#include <algorithm>

#include <fmt/ranges.h>

#include <dapsim/cli/operands.hpp>
#include <dapsim/io/matrix_file.hpp>
#include <dapsim/io/text/text.hpp>
#include <dapsim/mlp/net/passes.hpp>

namespace dapsim::cli {
namespace {

constexpr Index default_side = 4;

bool is_unary(std::string_view name) { return std::ranges::count(names<Unary>, name) > 0; }

/// What --race sets against a kernel.
std::string rival_of(std::string_view name) {
  if (name == "doubling") throw InputError("doubling has no rival for --race; name two with --kernel");
  if (is_unary(name)) return name == "transpose-rows" ? "transpose-halves" : "transpose-rows";
  return name == "outer" ? "inner" : "outer";
}

std::vector<std::string> kernels_of(const Arguments& arguments) {
  std::vector<std::string> kernels;
  for (const std::string& list : arguments.all("kernel")) {
    for (const std::string& name : split(list, ","))
      kernels.emplace_back(traced_kernels[find_name("--kernel", name, traced_kernels)]);
  }
  if (kernels.empty()) kernels.emplace_back("outer");
  if (arguments.has("race") && kernels.size() == 1) kernels.push_back(rival_of(kernels[0]));
  if (kernels.size() > 2)
    throw InputError(fmt::format("a race is between two kernels, not {}", kernels.size()));
  if (is_unary(kernels.front()) != is_unary(kernels.back()))
    throw InputError(fmt::format("{} cannot race: only one is a product", fmt::join(kernels, " and ")));
  return kernels;
}

/// Enough to fill the grid, unless the kernel takes only one column.
Index default_columns(const TraceJob& job) {
  return std::ranges::count(job.kernels, name_of(Kernel::matrix_vector)) > 0 ? 1 : job.setup.machine.side;
}

void read_network(TraceJob& job, const Arguments& arguments, std::string_view sizes) {
  arguments.operands(0, 0);
  arguments.refuse({"shape", "transpose-a", "transpose-b"}, "with --net");
  if (is_unary(job.kernels[0]))
    throw InputError(fmt::format("a net needs a product, not {}", job.kernels[0]));
  const Network network = parse_network(sizes);
  if (sizes.find_first_not_of("0123456789:") != std::string::npos)
    throw InputError("trace follows dense nets, given by their sizes alone, such as 3:4:2");
  job.subject = Subject::network;
  job.sizes = {network.inputs()};
  for (const Network::Stage& stage : network.stages()) job.sizes.push_back(stage.layer->outputs());
  job.sizes.push_back(arguments.whole("batch", 1).value_or(default_columns(job)));
  for (std::string& kernel : job.kernels)
    kernel = name_of(kernel_for_batch(from_name<Kernel>("--kernel", kernel), job.sizes.back()));
}

void read_one_matrix(TraceJob& job, const Arguments& arguments) {
  arguments.refuse({"transpose-b"}, "with only one matrix");
  job.subject = Subject::one_matrix;
  job.sizes.assign(2, job.setup.machine.side);
  job.files = arguments.operands(0, arguments.has("shape") ? 0 : 1);
  if (const auto shape = arguments.text("shape")) {
    const std::vector<std::string> sizes = split(*shape, "xX");
    if (sizes.size() != 2)
      throw InputError(
          fmt::format("{} takes one matrix, so its shape has two sizes, as in 4x8", job.kernels[0]));
    for (Index i = 0; i < 2; ++i) job.sizes[i] = parse_whole("each size in a shape", sizes[i], 1);
  } else if (!job.files.empty()) {
    const View held = job.matrices.emplace_back(read_matrix(job.files[0]));
    const View a = job.transpose_a ? held.t() : held;
    job.sizes = {a.rows, a.cols};
  }
}

void read_product(TraceJob& job, const Arguments& arguments) {
  Shape shape{job.setup.machine.side, job.setup.machine.side, default_columns(job)};
  if (!arguments.operands(0, arguments.has("shape") ? 0 : 2).empty()) {
    const Operands operands(arguments, {});
    for (const View view : {operands.a(), operands.b()})
      job.matrices.emplace_back(view.flipped ? view.t() : view);
    job.files = operands.files();
    shape = operands.shape();
  } else if (const auto text = arguments.text("shape")) {
    shape = parse_shape(*text);
  }
  job.sizes = {shape.m, shape.k, shape.n};
}

}  // namespace

// ReLU and linear layers keep the numbers short, where one sigmoid would take twenty steps.
TraceJob::TraceJob(const Arguments& arguments)
    : setup(arguments, Kernel::outer),
      kernels(kernels_of(arguments)),
      transpose_a(arguments.has("transpose-a")),
      transpose_b(arguments.has("transpose-b")),
      hidden(arguments.choice<Activation>("activation").value_or(Activation::relu)),
      output(arguments.choice<Activation>("output-activation").value_or(Activation::linear)) {
  setup.require_values();
  if (!arguments.has("engine")) setup.emulator.engine = Engine::step;
  if (!arguments.has("grid")) setup.machine.side = default_side;
  if (const auto net = arguments.text("net")) {
    read_network(*this, arguments, *net);
    return;
  }
  arguments.refuse({"batch", "activation", "output-activation"}, "without --net");
  (is_unary(kernels[0]) ? read_one_matrix : read_product)(*this, arguments);
}

std::string TraceJob::size_options() const {
  if (subject != Subject::network) return fmt::format("--shape {}", fmt::join(sizes, "x"));
  return fmt::format("--net {} --batch {}", fmt::join(sizes.begin(), sizes.end() - 1, ":"), sizes.back());
}

std::string TraceJob::title() const {
  if (subject == Subject::network) {
    return fmt::format("A {} net, forward and backward, on {}",
                       fmt::join(sizes.begin(), sizes.end() - 1, ":"), counted(sizes.back(), "pattern"));
  }
  const auto operand = [&](Index n, std::string name, bool transposed) {
    if (!files.empty()) name = files[n].filename().native();
    return fmt::format("{}{} ({}×{})", name, transposed ? "ᵀ" : "", sizes[n], sizes[n + 1]);
  };
  const std::string a = operand(0, "A", transpose_a);
  if (subject == Subject::product) return fmt::format("{} times {}", a, operand(1, "B", transpose_b));
  return fmt::format("The {} of {}", kernels[0] == "doubling" ? "row sums" : "transpose", a);
}

}  // namespace dapsim::cli
