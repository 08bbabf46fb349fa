// Runs a job's programs under a recorder.
#pragma once

#include <dapsim/cli/trace/job.hpp>
#include <dapsim/viewer/record/trace.hpp>

namespace dapsim::cli {

struct Recording {
  std::vector<Trace> traces;  ///< one for each kernel
  Ledger ledger;              ///< of them all
};

/// If the job is too large, the InputError names a smaller one that is known to fit.
Recording record(const TraceJob& job);

}  // namespace dapsim::cli
