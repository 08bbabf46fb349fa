// The host's instruction sets, chosen when the program runs.
#pragma once

#include <cstdint>

#include <dapsim/simulator/base/names.hpp>

namespace dapsim {

/// `baseline` is SSE2 on x86-64 and NEON on Arm.
enum class Isa : std::uint8_t { baseline, avx2, avx512 };

template <>
inline constexpr auto names<Isa> = std::to_array<std::string_view>({"baseline", "avx2", "avx512"});

namespace host {

/// The best that this processor has, capped by the environment variable DAPSIM_ISA.
Isa best_isa();

/// Picks among overloads, each of which is compiled for one instruction set.
template <Isa>
struct IsaTag {};

template <class Choose>
decltype(auto) with_isa([[maybe_unused]] Isa isa, Choose choose) {
#ifdef __x86_64__
  if (isa == Isa::avx512) return choose(IsaTag<Isa::avx512>{});
  if (isa == Isa::avx2) return choose(IsaTag<Isa::avx2>{});
#endif
  return choose(IsaTag<Isa::baseline>{});
}

}  // namespace host
}  // namespace dapsim
