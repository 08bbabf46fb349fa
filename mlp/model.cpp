#include <dapsim/mlp/model.hpp>

#include <fmt/format.h>

#include <dapsim/kernels/temporary.hpp>
#include <dapsim/mlp/cost.hpp>

namespace dapsim {

Matrix predict(Emulator& emulator, const Model& model, View inputs, Kernel kernel, Index batch) {
  if (inputs.rows != model.network.inputs()) {
    throw InputError(fmt::format("the model takes {} inputs, but the patterns have {}",
                                 model.network.inputs(), inputs.rows));
  }
  const auto order = emulator.summing(model.summation.value_or(emulator.options().summation));
  Grid& grid = emulator.grid();
  Passes passes(emulator, model.network, kernel_for_batch(kernel, batch));
  // The patterns pass through in slices: as many as fit, up to a number that keeps every thread busy.
  constexpr Index most_blocks = 32;
  Index slice = std::clamp<Index>(inputs.cols, 1, most_blocks * passes.forward_block_size());
  const MemoryPlan plan =
      price(emulator.machine(), emulator.options(), model.network, {.batch = slice, .kernel = kernel}).memory;
  plan.require_fit(emulator.machine());
  slice =
      std::max(passes.forward_block_size(), (slice - plan.streamed_patterns()) / passes.forward_block_size() *
                                                passes.forward_block_size());
  if (batch != whole_set) slice = std::min(slice, batch);

  const auto held = grid.hold(bits_for(grid, model.weights));
  Matrix outputs = emulator.matrix(model.network.outputs(), inputs.cols);
  transfer(grid, model.weights);
  const Blocks slices{inputs.cols, slice};
  for (Index i = 0; i < slices.count(); ++i) {
    View in = slices[i].of(inputs);
    const MutableView out = slices[i].of(outputs.view());
    const auto held_outputs = grid.hold(grid.bits_for(out.rows, out.cols));
    const Temporary scaled(emulator, in.rows, in.cols);
    transfer(grid, in);
    if (!model.input_scaling.empty()) {
      model.input_scaling.apply(emulator, in, scaled);
      in = scaled;
    }
    passes.forward(model.weights, in, out);
    if (!model.target_scaling.empty()) model.target_scaling.undo(emulator, out);
    transfer(grid, out);
  }
  return outputs;
}

}  // namespace dapsim
