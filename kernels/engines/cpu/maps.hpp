// The host's loop for each Function, by its index in the variant.
#pragma once

#include <dapsim/kernels/functions/function.hpp>
#include <dapsim/simulator/host/routines.hpp>

namespace dapsim::host {

using Maps = std::array<FlatRoutine, std::variant_size_v<Function>>;

const Maps& maps_for(IsaTag<Isa::baseline> isa, Format format);
const Maps& maps_for(IsaTag<Isa::avx2> isa, Format format);
const Maps& maps_for(IsaTag<Isa::avx512> isa, Format format);

}  // namespace dapsim::host
