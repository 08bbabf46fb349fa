// The loop that runs an element-wise function over arrays.
#pragma once

#include <dapsim/simulator/formats/lanes.hpp>
#include <dapsim/simulator/grid/elementwise.hpp>

namespace dapsim::host::inline DAPSIM_THIS_ISA {

/// A FlatRoutine. With `RoundInputs` the inputs may be any floats. If there is a type `Many`, which holds
/// several vectors, the function runs on that for as far as it can.
template <Format F, class Function, bool RoundInputs, class Many = void>
[[gnu::flatten]] bool flat_loop(const void* parameters, float* const* outputs, const float* const* inputs,
                                Index count) {
  using V = Lanes<F>;
  // Local copies, which no store can alias, let constants and addresses stay in registers.
  Function function{};
  if constexpr (!std::is_empty_v<Function>) function = *static_cast<const Function*>(parameters);
  std::array<const float*, input_count<Function, V>> from{};
  std::array<float*, output_count<Function, V>> to{};
  unrolled<from.size()>([&](auto i) { from[i] = inputs[i]; });
  unrolled<to.size()>([&](auto i) { to[i] = outputs[i]; });

  OverflowWatch watch;
  const auto compute = [&](Index at, auto load) {
    return evaluate(function, [&](Index i) {
      return RoundInputs ? V::input(load(from[i] + at)) : V::exact(load(from[i] + at));
    });
  };
  const auto put = [&](Index at, const auto& results, auto store) {
    Floats witness = results[0].raw;
    unrolled<output_count<Function, V>>([&](auto i) {
      if (i > 0) witness = tainted(witness, results[i].raw);
      store(to[i] + at, results[i].output());
    });
    watch.show(witness);
  };

  const auto load = [](const float* p) { return Floats::load_unaligned(p); };
  const auto store = [](float* p, Floats x) { x.store_unaligned(p); };
  Index at = 0;
  if constexpr (!std::is_void_v<Many>) {
    for (; at + Many::count * lane_count <= count; at += Many::count * lane_count) {
      const Many result = evaluate(function, [&](Index i) {
        return Many::made([&](Index part) { return V::input(load(from[i] + at + part * lane_count)); });
      })[0];
      unrolled<Many::count>(
          [&](auto part) { put(at + part * lane_count, std::array{result.parts[part]}, store); });
    }
  }
#ifndef __clang__  // which chooses for itself, and warns where it cannot obey
#pragma GCC unroll 2
#endif
  for (; at + lane_count <= count; at += lane_count) put(at, compute(at, load), store);
  if (at < count) {
    // Spare lanes repeat a real value: a zero there could become a division by zero.
    const FirstLanes rest(count - at);
    put(at, compute(at, [&](const float* p) { return rest.load(p, Floats(*p)); }),
        [&](float* p, Floats x) { rest.store(p, x); });
  }
  return watch.all_finite();
}

}  // namespace dapsim::host::inline DAPSIM_THIS_ISA
