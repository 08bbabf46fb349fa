// A sweep's prices as JSON, as CSV and as text.
#pragma once

#include <iosfwd>

#include <dapsim/cli/sweep/plan.hpp>

namespace dapsim::cli {

Json as_json(const Sweep& sweep);
void write_csv(std::ostream& file, const Sweep& sweep);

/// What is priced, and the axes that have only one value.
std::string heading(const Sweep& sweep);
std::string price_table(const Sweep& sweep);
std::string crossover_text(const Sweep& sweep);

}  // namespace dapsim::cli
