#include <dapsim/kernels/engines/backend.hpp>

#include <dapsim/kernels/engines/cpu/maps.hpp>
#include <dapsim/simulator/host/fused.hpp>
#include <dapsim/simulator/host/threads.hpp>

namespace dapsim {
namespace {

void on_host(const auto&... views) { (views.before_host_use(), ...); }

class FastBackend final : public Backend {
 public:
  FastBackend(const Grid& grid, Index threads)
      : context_{&grid.routines(), grid.format(), threads},
        maps_(host::with_isa(grid.isa(), [&](auto isa) { return &host::maps_for(isa, grid.format()); })),
        side_(grid.side()) {}

  Index most_tasks() const override { return context_.threads; }
  void side_by_side(Index tasks, const std::function<void(Index)>& task) override {
    host::in_parallel(tasks, task);
  }

  void multiply(const View& a, const View& b, const MutableView& c, Index partial_sums,
                const Epilogue& epilogue) override {
    on_host(a, b, c, epilogue.bias, epilogue.operand);
    const host::Mapping then = epilogue.then ? mapping(*epilogue.then) : host::Mapping{};
    host::multiply(context_, {a, b, c, partial_sums, epilogue.bias, then, epilogue.operand});
  }

  void map(const Function& function, std::span<const MutableView> outputs,
           std::span<const View> inputs) override {
    for (const MutableView& output : outputs) on_host(output);
    for (const View& input : inputs) on_host(input);
    host::map(context_, mapping(function), outputs, inputs);
  }

  void reduce_rows(Reduction reduction, View a, MutableView result) override {
    constexpr std::array operations{host::Operation::add, host::Operation::max, host::Operation::min};
    on_host(a, result);
    host::reduce_rows(context_, operations[index_of(reduction)], side_, a, result);
  }

  void gather_columns(View a, std::span<const Index> picks, MutableView result) override {
    on_host(a, result);
    host::gather_columns(context_, a, picks, result);
  }

  void gather_windows(const Gather& gather, Range used, View a, MutableView result) override {
    on_host(a, result);
    host::gather_windows(context_, gather.windows, gather.taps, used, gather.first, gather.padding, a,
                         result);
  }

 private:
  host::Mapping mapping(const Function& function) const {
    return {(*maps_)[function.index()],
            std::visit([](const auto& f) -> const void* { return &f; }, function)};
  }

  host::Context context_;
  const host::Maps* maps_;
  Index side_;
};

}  // namespace

std::unique_ptr<Backend> make_fast_backend(const Grid& grid, Index threads) {
  return std::make_unique<FastBackend>(grid, threads);
}

}  // namespace dapsim
