// What some work costs, in time and in memory.
#pragma once

#include <dapsim/kernels/emulator.hpp>
#include <dapsim/mlp/net/memory_plan.hpp>

namespace dapsim {

struct Price {
  Ledger ledger;  ///< with the patterns resident, as far as they fit
  MemoryPlan memory;
  Kernel kernel = Kernel::outer;  ///< `automatic` only if a mix of kernels beats each one alone
};

}  // namespace dapsim
