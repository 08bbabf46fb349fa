// How much of the computer this process is allowed.
#pragma once

#include <filesystem>
#include <optional>

#include <dapsim/simulator/base/index.hpp>

namespace dapsim::host {

/// The whole cores, at least one, in the tightest CPU quota of this process's control groups and of those
/// above them. Both versions of cgroups are read, from the /proc and the mounts under `root`.
std::optional<Index> cores_in_quota(const std::filesystem::path& root);

}  // namespace dapsim::host
