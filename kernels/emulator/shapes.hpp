// The checks at the public boundary. Each throws an InputError that names the shapes.
#pragma once

#include <dapsim/kernels/engines/backend.hpp>

namespace dapsim {

void check_product(View a, View b, View c, const Epilogue& epilogue);
void check_map(const Function& function, std::span<const MutableView> outputs, std::span<const View> inputs);
void check_windows(const Gather& gather, View a, View result);
/// That `what`, given `input`, has a `result` of this many rows and columns.
void check_result(std::string_view what, const View& input, const View& result, Index rows, Index cols);

}  // namespace dapsim
