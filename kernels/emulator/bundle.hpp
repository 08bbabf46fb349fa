// Several matrices that count as one long vector, such as a network's weights, and the algebra on them.
#pragma once

#include <vector>

#include <dapsim/kernels/emulator.hpp>

namespace dapsim {

/// Some of the matrices may be empty.
using Bundle = std::vector<Matrix>;

Bundle zeros_like(const Emulator& emulator, const Bundle& bundle);
/// What it takes of each PE's memory.
Index bits_for(const Grid& grid, const Bundle& bundle);
/// Charges its passage between the host and the array.
void transfer(Grid& grid, const Bundle& bundle);

/// Sets every value to zero, on the grid.
void clear(Grid& grid, Bundle& bundle);

/// Maps `function` over each matrix in turn.
template <class... Inputs>
void map_each(Emulator& emulator, const Function& function, Bundle& output, const Inputs&... inputs) {
  for (Index i = 0; i < output.size(); ++i) {
    if (!output[i].view().empty()) emulator.map(function, {output[i]}, {inputs[i]...});
  }
}

/// The sum of all the values of `a`, into a 1x1 `result`.
void sum_all(Emulator& emulator, View a, MutableView result);

float dot(Emulator& emulator, const Bundle& a, const Bundle& b);

/// Arithmetic on single numbers. The control unit has none, so the whole grid does it, and is charged.
template <class Formula, class... Numbers>
float calculate(Emulator& emulator, Formula formula, Numbers... numbers) {
  return read_corner(std::apply(formula, std::array{emulator.grid().constant(numbers)...}));
}

}  // namespace dapsim
