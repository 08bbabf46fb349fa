// Turns each kernel of the emulator into a call of one of the four OpenCL programs.
#include <bit>

#include <fmt/format.h>

#include <dapsim/kernels/engines/gpu/emit.hpp>
#include <dapsim/kernels/engines/gpu/queue.hpp>

namespace dapsim::gpu {
namespace {

enum class Program : std::uint8_t { map, product, reduce, gather };

constexpr std::string_view common_source =
#include <embedded/common.cl>
    ;
constexpr std::array<std::string_view, 4> sources{
#include <embedded/map.cl>
    ,
#include <embedded/product.cl>
    ,
#include <embedded/reduce.cl>
    ,
#include <embedded/gather.cl>
};

Form form_for(std::uint32_t kernel, Index groups, std::array<Index, 4> sizes) {
  return {.kernel = kernel,
          .groups = narrow(groups),
          .sizes = {narrow(sizes[0]), narrow(sizes[1]), narrow(sizes[2]), narrow(sizes[3])}};
}

class GpuBackend final : public Backend {
 public:
  GpuBackend(const Grid& grid, const std::string& choice)
      : queue_(Queue::of(choice)), format_(grid.format()), side_(grid.side()) {}

  // Enough blocks at once to fill a large card with a small net.
  Index most_tasks() const override { return 32; }
  void side_by_side(Index tasks, const std::function<void(Index)>& task) override {
    queue_->side_by_side(tasks, task);
  }
  float read(const View& value) override { return queue_->read(value); }

  void multiply(const View& a, const View& b, const MutableView& c, Index partial_sums,
                const Epilogue& epilogue) override {
    const Function then = epilogue.then.value_or(fn::Copy{});
    const Index each = sums_for_each_item(c);
    const Index tile = 16 * each;
    const std::uint32_t kernel =
        kernel_for(Program::product, &then, partial_sums == 1 ? each : 16 + partial_sums,
                   [&] { return fmt::format("#define SUMS {}\n#define EACH {}\n", partial_sums, each); });
    const Index groups = partial_sums == 1 ? divide_up(c.rows, tile) * divide_up(c.cols, tile)
                                           : divide_up(c.size(), group_size);
    Form form = form_for(kernel, groups, {c.rows, c.cols, a.cols, epilogue.bias.size()});
    write_numbers(then, format_, form);
    run(form, {&c, 1}, std::array{a, b, epilogue.bias, epilogue.operand});
  }

  void map(const Function& function, std::span<const MutableView> outputs,
           std::span<const View> inputs) override {
    const View shape = outputs[0];
    Form form = form_for(kernel_for(Program::map, &function, 0, [] { return ""; }),
                         divide_up(shape.size(), group_size), {shape.rows, shape.cols});
    write_numbers(function, format_, form);
    run(form, outputs, inputs);
  }

  void reduce_rows(Reduction reduction, View a, MutableView result) override {
    const std::uint32_t kernel = kernel_for(Program::reduce, nullptr, index_of(reduction), [&] {
      return fmt::format("#define COMBINE {}\n#define SUMMING {:d}\n",
                         std::array{"add", "fmax", "fmin"}[index_of(reduction)], reduction == Reduction::sum);
    });
    const Index width = std::min(side_, std::bit_ceil(a.cols));
    run(form_for(kernel, divide_up(a.rows, group_size / width), {a.rows, a.cols, width}), {&result, 1},
        {&a, 1});
  }

  void gather_columns(View a, std::span<const Index> picks, MutableView result) override {
    list_.resize(picks.size());
    std::ranges::transform(picks, list_.begin(), narrow);
    gather(1, Taps::stacked, 0, a, result);
  }

  void gather_windows(const Gather& windows, Range used, View a, MutableView result) override {
    const Windows& plan = windows.windows;
    const std::span<const std::uint32_t> picks = plan.picks();
    list_.clear();
    for (Index column = windows.first; column < windows.first + result.cols; ++column) {
      const std::uint32_t pattern = narrow(column / plan.places() * plan.sources());
      for (const std::uint32_t pick :
           picks.subspan(column % plan.places() * plan.taps() + used.first, used.count)) {
        list_.push_back(pick == Windows::padding ? pick : pattern + pick);
      }
    }
    gather(used.count, windows.taps, windows.padding, a, result);
  }

 private:
  /// Along each side of a work-item's tile. Larger tiles spare loads, but leave fewer groups, and real24
  /// has arithmetic enough to hide its loads.
  Index sums_for_each_item(const View& c) const {
    const Index narrowest = std::min(c.rows, c.cols);
    if (format_ == Format::float32 && narrowest >= 256) return 8;
    return narrowest >= 128 ? 4 : 2;
  }

  template <class Definitions>
  std::uint32_t kernel_for(Program program, const Function* function, Index variant,
                           Definitions definitions) {
    const Index key =
        ((variant * 256 + (function == nullptr ? 0 : function->index())) * 256 + index_of(program)) * 256 +
        index_of(format_);
    const auto source = [&] {
      return fmt::format("#define REAL24 {:d}\n{}{}{}{}", format_ == Format::real24, definitions(),
                         common_source, function == nullptr ? "" : source_of(*function, format_),
                         sources[index_of(program)]);
    };
    return queue_->kernel(key, std::cref(source));
  }

  void gather(Index taps, Taps mode, float padding, View a, MutableView result) {
    Form form =
        form_for(kernel_for(Program::gather, nullptr, 0, [] { return ""; }),
                 divide_up(result.size(), group_size), {result.rows, result.cols, taps, index_of(mode)});
    form.numbers[0] = std::bit_cast<std::uint32_t>(padding);
    run(form, {&result, 1}, {&a, 1}, list_);
  }

  /// Values that belong to no Matrix cannot stay on the device, so they go by way of one.
  void run(const Form& form, std::span<const MutableView> outputs, std::span<const View> inputs,
           std::span<const std::uint32_t> list = {}) {
    if (form.groups == 0) return;
    std::array<View, most_views> views;
    std::ranges::copy(inputs, std::ranges::copy(outputs, views.begin()).out);
    std::vector<Matrix> stand_ins;
    for (View& view : views) {
      if (!view.empty() && view.allocation == nullptr) view = stand_ins.emplace_back(view);
    }
    queue_->add({form, outputs.size(), std::span(views).first(outputs.size() + inputs.size()), list});
    for (Index i = 0; i < outputs.size(); ++i) {
      for (Index n = 0; outputs[i].allocation == nullptr && n < outputs[i].size(); ++n) {
        outputs[i](n / views[i].cols, n % views[i].cols) = views[i](n / views[i].cols, n % views[i].cols);
      }
    }
  }

  std::shared_ptr<Queue> queue_;
  Format format_;
  Index side_;
  std::vector<std::uint32_t> list_;
};

}  // namespace

std::unique_ptr<Backend> make_backend(const Grid& grid, const std::string& choice) {
  return std::make_unique<GpuBackend>(grid, choice);
}

}  // namespace dapsim::gpu
