// What is known about an element-wise function: a template that takes some values and returns one, or
// an array of several. The same template runs on sheets and on the host's vectors.
#pragma once

#include <array>
#include <type_traits>
#include <utility>

#include <dapsim/simulator/base/index.hpp>

namespace dapsim {

inline constexpr Index max_operands = 6;

namespace detail {

template <class V, Index>
using Repeated = const V&;

template <class Function, class V, Index... I>
constexpr Index count_inputs(std::index_sequence<I...> /*unused*/) {
  if constexpr (std::is_invocable_v<const Function&, Repeated<V, I>...> || sizeof...(I) == max_operands) {
    return sizeof...(I);
  } else {
    return count_inputs<Function, V>(std::make_index_sequence<sizeof...(I) + 1>{});
  }
}

}  // namespace detail

template <class Function, class V>
inline constexpr Index input_count = detail::count_inputs<Function, V>(std::make_index_sequence<1>{});

/// Calls `function` on fetch(0), fetch(1), ... in that order, and returns its results as an array.
template <class Function, class Fetch>
[[gnu::always_inline]] inline auto evaluate(const Function& function, Fetch fetch) {
  using V = decltype(fetch(Index{0}));
  return [&]<Index... I>(std::index_sequence<I...>) {
    const std::array<V, sizeof...(I)> inputs{fetch(I)...};
    if constexpr (std::is_same_v<decltype(function(inputs[I]...)), V>) {
      return std::array{function(inputs[I]...)};
    } else {
      return function(inputs[I]...);
    }
  }(std::make_index_sequence<input_count<Function, V>>{});
}

template <class Function, class V>
inline constexpr Index output_count =
    std::tuple_size_v<decltype(evaluate(std::declval<Function>(), std::declval<V (*)(Index)>()))>;

}  // namespace dapsim
