#include <dapsim/cli/cluster/launch.hpp>

#include <filesystem>
#include <thread>

#include <dlfcn.h>
#include <fmt/format.h>

#include <dapsim/cli/cluster/launcher.hpp>
#include <dapsim/simulator/base/error.hpp>

namespace dapsim::cli {
namespace {

/// Null if there is no MPI, and then dlerror says why.
std::unique_ptr<Cluster> load_mpi() {
  const auto path = std::filesystem::read_symlink("/proc/self/exe").replace_filename(DAPSIM_MPI_MODULE);
  // Global, because Open MPI's own plug-ins look for its symbols. It stays loaded until the process ends.
  void* library = dlopen(path.c_str(), RTLD_NOW | RTLD_GLOBAL);
  void* entry = library == nullptr ? nullptr : dlsym(library, "dapsim_join_cluster");
  if (entry == nullptr) return nullptr;
  return std::unique_ptr<Cluster>(reinterpret_cast<decltype(&dapsim_join_cluster)>(entry)());
}

[[noreturn]] void refuse(const Launch& launch, const std::string& reason) {
  // Without MPI the ranks cannot agree on who speaks, but the launcher kills the rest once rank 0 has failed.
  if (launch.size && launch.rank != 0) std::this_thread::sleep_for(std::chrono::seconds(5));
  throw InputError(fmt::format("{} ranks were started, but {}\n{}",
                               launch.size ? std::to_string(*launch.size) : "several", reason,
                               how_to_run_alone));
}

}  // namespace

std::unique_ptr<Cluster> join_cluster(bool divides) {
  const std::optional<Launch> launch = find_launch();
  if (!launch || (launch->inherited && !divides)) return nullptr;
  std::unique_ptr<Cluster> cluster = load_mpi();
  const Index joined = cluster ? cluster->size() : 1;
  // Where the size is not given, rank 0 cannot know that it has company, so the others object.
  if (launch->size ? joined == *launch->size : joined > launch->rank)
    return joined > 1 ? std::move(cluster) : nullptr;
  if (!cluster) {
    refuse(*launch,
           fmt::format("this dapsim has no MPI. Install libopenmpi-dev and openmpi-bin, then run CMake and "
                       "build again ({})",
                       dlerror()));
  }
  refuse(*launch,
         fmt::format("MPI sees {}: use the mpirun of the MPI that dapsim was built with, or srun with "
                     "the --mpi that it needs",
                     joined));
}

}  // namespace dapsim::cli
