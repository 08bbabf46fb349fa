#include <fmt/format.h>

#include <dapsim/kernels/emulator/temporary.hpp>
#include <dapsim/mlp/cost.hpp>
#include <dapsim/mlp/model.hpp>
#include <dapsim/mlp/net/block_size.hpp>

namespace dapsim {

Matrix predict(Emulator& emulator, const Model& model, View inputs, Kernel kernel, Index batch) {
  if (inputs.rows != model.network.inputs()) {
    throw InputError(fmt::format("the model takes {} inputs, but the patterns have {}",
                                 model.network.inputs(), inputs.rows));
  }
  const auto order = emulator.summing(model.summation.value_or(emulator.options().summation));
  Grid& grid = emulator.grid();
  // What the scalings keep is not for the passes to use.
  const Index scaling_bits =
      Scaler::bits_for(grid, model.input_scaling) + Scaler::bits_for(grid, model.target_scaling);
  Machine rest = emulator.machine();
  rest.memory_bits_per_pe -= std::min(rest.memory_bits_per_pe, scaling_bits);
  // The patterns pass through in slices: as many as fit, up to a number that keeps every thread busy.
  const auto slice_for = [&](Kernel by) {
    constexpr Index most_blocks = 32;
    return std::clamp<Index>(inputs.cols, 1, most_blocks * forward_block_size_for(model.network, by, rest));
  };
  kernel = kernel_for_batch(kernel, batch);
  const Price cost =
      price(rest, emulator.options(), model.network,
            {.batch = slice_for(kernel), .kernel = kernel == Kernel::matrix_vector ? Kernel::outer : kernel});
  MemoryPlan::require_memory(emulator.machine(), cost.memory.least_bits() + scaling_bits);
  if (kernel == Kernel::automatic && inputs.cols > 1) kernel = cost.kernel;
  Passes passes(emulator, model.network, kernel);
  const Index block = passes.forward_block_size();
  Index slice = std::max(block, cost.memory.resident_patterns() / block * block);
  if (batch != whole_set) slice = std::min(slice, batch);

  const auto held = grid.hold(bits_for(grid, model.weights));
  Matrix outputs = emulator.matrix(model.network.outputs(), inputs.cols);
  transfer(grid, model.weights);
  Scaler into(emulator, model.input_scaling);
  Scaler out_of(emulator, model.target_scaling);
  const Blocks slices{inputs.cols, slice};
  for (Index i = 0; i < slices.count(); ++i) {
    const View in = slices[i].of(inputs);
    const MutableView out = slices[i].of(outputs.view());
    const auto held_outputs = grid.hold(grid.bits_for(out.rows, out.cols));
    const Temporary scaled(emulator, in.rows, in.cols);
    into.load(in, scaled);
    passes.forward(model.weights, model.input_scaling.empty() ? in : scaled, out);
    out_of.unload(out);
  }
  return outputs;
}

}  // namespace dapsim
