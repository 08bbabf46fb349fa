// The fast engine: register-blocked loops on the host's cores, in the grid's format and instruction set.
#pragma once

#include <memory>

#include <dapsim/kernels/engines/backend.hpp>

namespace dapsim::cpu {

std::unique_ptr<Backend> make_backend(const Grid& grid, Index threads);

}  // namespace dapsim::cpu
