// A sweep: some axes, and a price for each kernel at every mix of their values.
#pragma once

#include <dapsim/cli/options/setup.hpp>
#include <dapsim/mlp/cost.hpp>

namespace dapsim::cli {

/// All that decides one price.
struct Case {
  Machine machine;
  EmulatorOptions emulator;
  std::vector<Index> sizes;  ///< M, K and N, or the sizes in a net
  Index net = 0;             ///< which --net, of several
  Index batch = 0;
};

struct Axis {
  std::string name;
  std::vector<double> values;
  std::function<void(Case&, double)> set;
  /// If not empty, what each value stands for. Such an axis has no order, and so no crossovers.
  std::vector<std::string> labels{};
};

struct Point {
  Cycles cycles;
  double seconds = 0;
  double microseconds_a_pattern = 0;
  double utilisation = 0;
  bool fits = true;
  EnumMap<Cause, Cycles> by_cause;
};

/// `auto` only copies the others, so it takes no part in crossovers.
inline bool competes(Kernel kernel) { return kernel != Kernel::automatic; }

/// Between two neighbouring values of an axis, with the others fixed, another kernel becomes the cheapest.
struct Crossover {
  Index axis = 0;
  Index below = 0;  ///< the two cases
  Index above = 0;
  Kernel from = Kernel::outer;
  Kernel to = Kernel::outer;
};

struct Sweep {
  std::string subject;
  std::vector<Axis> axes;  ///< the last varies fastest
  std::vector<Kernel> kernels;
  Format format;
  std::vector<Point> points{};  ///< for each case, a point for each kernel

  Index cases() const { return stride(0) * axes[0].values.size(); }
  /// How far apart the cases are that differ by one step along an axis.
  Index stride(Index axis) const;
  Index step_along(Index axis, Index of_case) const {
    return of_case / stride(axis) % axes[axis].values.size();
  }
  const Point& point(Index of_case, Index kernel) const { return points[of_case * kernels.size() + kernel]; }
  std::vector<Crossover> crossovers() const;
};

Sweep run_sweep(const Arguments& arguments);

}  // namespace dapsim::cli
