#include <dapsim/mlp/memory_plan.hpp>

#include <fmt/format.h>

#include <dapsim/simulator/tiles.hpp>

namespace dapsim {

MemoryPlan::MemoryPlan(const Grid& grid, Index kept_bits, Index pass_bits, std::vector<Index> pattern_rows,
                       Index patterns, Index block)
    : pattern_rows_(std::move(pattern_rows)), patterns_(patterns) {
  // Patterns come in groups as wide as a sheet. If any are streamed, one block's groups are where they land.
  Index group_bits = 0;
  for (const Index rows : pattern_rows_)
    group_bits = checked_sum(group_bits, grid.bits_for(rows, grid.side()));
  const Index all_groups = divide_up(patterns, grid.side());
  const Index block_groups = std::min(all_groups, divide_up(block, grid.side()));
  const Index memory = grid.machine().memory_bits_per_pe;
  least_bits_ = checked_sum(checked_sum(kept_bits, pass_bits), checked_product(block_groups, group_bits));
  fits_ = least_bits_ <= memory;

  const Index groups =
      fits_ ? std::min(all_groups, block_groups + (memory - least_bits_) / group_bits) : block_groups;
  resident_patterns_ = groups == all_groups ? patterns : (groups - block_groups) * grid.side();
  held_bits_ = kept_bits + groups * group_bits;
}

void MemoryPlan::require_fit(const Machine& machine) const {
  if (fits_) return;
  throw InputError(
      fmt::format("the weights and working set need at least {} bits on each PE, but {} has {}: use a larger "
                  "--grid, or raise "
                  "memory.bits_per_pe in a copy of the machine file",
                  least_bits_, machine.name, machine.memory_bits_per_pe));
}

void MemoryPlan::load(Grid& grid) const { transfer_patterns(grid, resident_patterns_); }

void MemoryPlan::stream(Grid& grid, Index count) const {
  if (streamed_patterns() == 0) return;
  transfer_patterns(grid, count == patterns_
                              ? streamed_patterns()
                              : divide_up(checked_product(count, streamed_patterns()), patterns_));
}

void MemoryPlan::transfer_patterns(Grid& grid, Index count) const {
  for (const Index rows : pattern_rows_) transfer(grid, shape_only(rows, count));
}

}  // namespace dapsim
