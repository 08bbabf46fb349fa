// What the environment says of a launcher, such as mpirun or srun, that may have started this process.
#pragma once

#include <optional>

#include <dapsim/simulator/base/index.hpp>

namespace dapsim::cli {

struct Launch {
  Index rank = 0;
  std::optional<Index> size{};  ///< a PMIx launcher need not say, and then only MPI can tell
  bool inherited = false;       ///< the launcher started a shell or program, which started this one
};

/// Nothing if there is no launcher to talk to, it has started one rank, or DAPSIM_ALONE is set.
std::optional<Launch> find_launch();

}  // namespace dapsim::cli
