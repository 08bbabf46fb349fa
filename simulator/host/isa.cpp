#include <dapsim/simulator/host/isa.hpp>

#include <algorithm>
#include <cstdlib>

namespace dapsim::host {
namespace {

/// It asks for each extension that the *_isa.cpp files are compiled with. The compiler's check, unlike
/// xsimd 8's, also makes sure that the operating system has enabled the wider registers.
Isa processors_isa() {
#ifdef __x86_64__
  __builtin_cpu_init();  // in case this runs before main
  if (!__builtin_cpu_supports("avx2") || !__builtin_cpu_supports("fma")) return Isa::baseline;
  const bool avx512 = __builtin_cpu_supports("avx512f") && __builtin_cpu_supports("avx512cd") &&
                      __builtin_cpu_supports("avx512dq") && __builtin_cpu_supports("avx512bw");
  return avx512 ? Isa::avx512 : Isa::avx2;
#else
  return Isa::baseline;
#endif
}

}  // namespace

Isa best_isa() {
  static const Isa best = [] {
    const char* cap = std::getenv("DAPSIM_ISA");  // NOLINT(concurrency-mt-unsafe): read once
    if (cap == nullptr || *cap == '\0') return processors_isa();
    return std::min(processors_isa(), from_name<Isa>("DAPSIM_ISA", cap));
  }();
  return best;
}

}  // namespace dapsim::host
