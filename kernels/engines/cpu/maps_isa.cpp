// Instantiates every Function on host vectors. Compiled once for each instruction set.
#include <dapsim/kernels/engines/cpu/maps.hpp>
#include <dapsim/simulator/host/flat_loop.hpp>

namespace dapsim::host {
namespace {

template <Format F, class... Functions>
constexpr Maps make_maps(std::type_identity<std::variant<Functions...>> /*unused*/) {
  return {flat_loop<F, Functions, true>...};
}

}  // namespace

const Maps& maps_for(IsaTag<this_isa> /*isa*/, Format format) {
  static constexpr Maps real24 = make_maps<Format::real24>(std::type_identity<Function>{});
  static constexpr Maps float32 = make_maps<Format::float32>(std::type_identity<Function>{});
  return format == Format::real24 ? real24 : float32;
}

}  // namespace dapsim::host
