// Loads MPI and joins the other ranks, if this process is one of several.
#pragma once

#include <memory>
#include <string_view>

#include <dapsim/cli/cluster/cluster.hpp>

namespace dapsim::cli {

/// For the end of a refusal that the user may have met by expecting separate runs.
inline constexpr std::string_view how_to_run_alone =
    "The processes of one launcher make one job. For a separate run in each, set DAPSIM_ALONE=1.";

/// Null unless a launcher has started several ranks. Throws InputError if MPI cannot join them.
/// A command that does not `divide` its work joins only if the launcher started it directly: a rank can join
/// just once, and a script or program that the launcher started may need that chance.
std::unique_ptr<Cluster> join_cluster(bool divides);

}  // namespace dapsim::cli
