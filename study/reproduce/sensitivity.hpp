// How far a result moves when the uncertain numbers in the machine file do. Nothing is calibrated again.
#pragma once

#include <dapsim/study/reproduce/sections.hpp>

namespace dapsim {

/// The lowest and highest result, with every cost anywhere in the range that its source allows.
Interval allowed_range(const Measure& measure, const Machine& machine);

struct Sensitivity {
  Interval range;
  std::string most_sensitive_to;
};

/// The numbers move one at a time: each over its source's range, or by a quarter if it is assumed without
/// one.
Sensitivity sensitivity_of(const Measure& measure, const Machine& machine);

}  // namespace dapsim
