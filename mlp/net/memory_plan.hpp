// What stays in the array's memory, and what is streamed from the host.
#pragma once

#include <vector>

#include <dapsim/simulator/grid.hpp>

namespace dapsim {

/// The weights and the working set must be resident. The first patterns take what is left, and the rest are
/// streamed: they cross to or from the host each time that they are used.
class MemoryPlan {
 public:
  /// `kept_bits` are held throughout, and a pass takes `pass_bits` more while it runs on a `block` of
  /// patterns. `pattern_rows` has the height of each matrix with a column for each pattern: inputs, targets,
  /// outputs. Each block begins a new sheet.
  MemoryPlan(const Grid& grid, Index kept_bits, Index pass_bits, const std::vector<Index>& pattern_rows,
             Index patterns, Index block);

  /// All but what a pass takes for itself.
  Index held_bits() const { return kept_bits_ + pattern_bits_; }
  Index pattern_bits() const { return pattern_bits_; }
  Index resident_patterns() const { return resident_patterns_; }
  Index streamed_patterns() const { return patterns_ - resident_patterns_; }
  /// With no more than one block of patterns.
  Index least_bits() const { return least_bits_; }
  bool fits() const { return fits_; }
  /// Throws an InputError that says how much memory is needed, and how to get it.
  void require_fit(const Machine& machine) const { require_memory(machine, least_bits_); }

  static void require_memory(const Machine& machine, Index bits);

 private:
  Index patterns_;
  Index kept_bits_;
  Index resident_patterns_ = 0;
  Index least_bits_ = 0;
  Index pattern_bits_ = 0;
  bool fits_ = false;
};

}  // namespace dapsim
