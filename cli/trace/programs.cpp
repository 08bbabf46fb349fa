#include <dapsim/cli/trace/programs.hpp>

#include <algorithm>

#include <fmt/ranges.h>

#include <dapsim/kernels/transpose.hpp>
#include <dapsim/mlp/cost.hpp>
#include <dapsim/mlp/data/random.hpp>
#include <dapsim/mlp/net/passes.hpp>
#include <dapsim/viewer/record/recorder.hpp>

namespace dapsim::cli {
namespace {

/// One kernel's run. Each begins from the seed, so the two in a race get the same numbers.
class Program {
 public:
  Program(const TraceJob& job, std::string_view kernel)
      : job_(&job),
        kernel_(kernel),
        emulator_(job.setup.machine, job.setup.emulator),
        random_(job.setup.seed, Stream::data) {}

  void run(Recording& recording) {
    const Recorder recorder(emulator_.grid(), std::string(kernel_));
    if (job_->subject == Subject::product) product();
    if (job_->subject == Subject::one_matrix) one_matrix();
    if (job_->subject == Subject::network) network();
    recording.traces.push_back(recorder.trace());
    recording.ledger.scopes[std::string(kernel_)] += emulator_.ledger().total().rounded();
  }

 private:
  MutableView named(std::string_view name, Matrix matrix, Index number = 0) {
    const MutableView view = matrices_.emplace_back(std::move(matrix)).view();
    emulator_.grid().label(name, view, number);
    return view;
  }

  static Matrix blank(Index rows, Index cols) {
    check_traceable(rows, cols);
    return {rows, cols};
  }

  /// Small enough for a student to check by hand.
  Matrix whole_numbers(Index rows, Index cols, float least, Index choices) {
    Matrix matrix = blank(rows, cols);
    for (float& value : matrix.values()) value = least + static_cast<float>(random_.below(choices));
    return matrix;
  }

  View operand(Index n, std::string_view name, bool transposed) {
    const Index rows = job_->sizes[transposed ? n + 1 : n];
    const Index cols = job_->sizes[transposed ? n : n + 1];
    const Index choices = job_->subject == Subject::product ? 5 : 9;
    const View held =
        named(name, job_->matrices.empty() ? whole_numbers(rows, cols, 1, choices) : job_->matrices[n]);
    return transposed ? held.t() : held;
  }

  void product() {
    const View a = operand(0, "A", job_->transpose_a);
    const View b = operand(1, "B", job_->transpose_b);
    const MutableView c = named("C", blank(a.rows, b.cols));
    const auto kernel = from_name<Kernel>("--kernel", kernel_);
    const Price cost = price_product(emulator_.machine(), emulator_.options(), kernel, a, b);
    cost.memory.require_fit(emulator_.machine());
    multiply_as_priced(emulator_, cost, a, b, c);
  }

  void one_matrix() {
    const View a = operand(0, "A", job_->transpose_a);
    const auto unary = from_name<Unary>("--kernel", kernel_);
    if (unary == Unary::doubling)
      return emulator_.reduce_rows(Reduction::sum, a, named("C", blank(a.rows, 1)));
    Grid& grid = emulator_.grid();
    const auto transpose = unary == Unary::transpose_rows ? transpose_by_rows : transpose_by_halves;
    transpose(grid, {grid, a}, {grid, named("C", blank(a.cols, a.rows))});
  }

  void network() {
    const std::span layers = std::span(job_->sizes).first(job_->sizes.size() - 1);
    const Index patterns = job_->sizes.back();
    const Network net = parse_network(fmt::format("{}", fmt::join(layers, ":")), job_->hidden, job_->output);
    const Batch batch{named("P", whole_numbers(net.inputs(), patterns, 0, 3)),
                      named("T", whole_numbers(net.outputs(), patterns, 0, 2)),
                      named("Z", blank(net.outputs(), patterns))};
    Bundle weights;
    Bundle gradient;
    for (const Network::Stage& stage : net.stages()) {
      const View shape = stage.layer->weight_shape();
      const Index number = weights.size() + 1;
      emulator_.grid().label("W", weights.emplace_back(whole_numbers(shape.rows, shape.cols, -1, 4)), number);
      emulator_.grid().label("dW", gradient.emplace_back(blank(shape.rows, shape.cols)), number);
    }
    Passes(emulator_, net, kernel_for_batch(from_name<Kernel>("--kernel", kernel_), patterns))
        .gradient(weights, {Loss::squared, job_->output}, batch, gradient);
  }

  const TraceJob* job_;
  std::string_view kernel_;
  Emulator emulator_;
  Random random_;
  std::vector<Matrix> matrices_;
};

Recording run_all(const TraceJob& job) {
  Recording recording;
  for (const std::string& kernel : job.kernels) Program(job, kernel).run(recording);
  return recording;
}

/// Halves the largest size until a run fits. A run that does not fit stops at the limit, so each try is
/// short.
std::string smaller_than(TraceJob job) {
  job.matrices.clear();
  for (Index& size : job.sizes) size = std::min(size, max_traced_elements);
  while (std::ranges::max(job.sizes) > 1) {
    *std::ranges::max_element(job.sizes) /= 2;
    try {
      run_all(job);
      return job.size_options();
    } catch (const TraceTooLarge&) {
      continue;
    }
  }
  return "fewer layers";
}

}  // namespace

Recording record(const TraceJob& job) {
  try {
    return run_all(job);
  } catch (const TraceTooLarge& error) {
    throw InputError(fmt::format("{}; try {}", error.what(), smaller_than(job)));
  }
}

}  // namespace dapsim::cli
