#include <dapsim/cli/cluster/launch.hpp>

#include <cstdlib>
#include <filesystem>
#include <thread>

#include <dlfcn.h>
#include <fmt/format.h>

#include <dapsim/cli/arguments.hpp>

namespace dapsim::cli {
namespace {

/// Open MPI's launcher sets the first variable, and those of MPICH's family the second.
Index announced(const char* open_mpi, const char* pmi, Index otherwise) {
  for (const char* name : {open_mpi, pmi}) {
    if (const char* value = std::getenv(name)) return parse_whole(name, value);
  }
  return otherwise;
}

/// Without MPI the ranks cannot agree on who speaks, but the launcher kills the rest once rank 0 has failed.
[[noreturn]] void refuse(const std::string& message) {
  if (announced("OMPI_COMM_WORLD_RANK", "PMI_RANK", 0) != 0)
    std::this_thread::sleep_for(std::chrono::seconds(5));
  throw InputError(message);
}

}  // namespace

std::unique_ptr<Cluster> join_cluster() {
  const Index size = announced("OMPI_COMM_WORLD_SIZE", "PMI_SIZE", 1);
  if (size <= 1) return nullptr;
  const auto path = std::filesystem::read_symlink("/proc/self/exe").replace_filename(DAPSIM_MPI_MODULE);
  // Global, because Open MPI's own plug-ins look for its symbols. It stays loaded until the process ends.
  void* library = dlopen(path.c_str(), RTLD_NOW | RTLD_GLOBAL);
  void* entry = library == nullptr ? nullptr : dlsym(library, "dapsim_join_cluster");
  if (entry == nullptr) {
    refuse(fmt::format(
        "{} ranks were started, but this dapsim has no MPI. Install libopenmpi-dev and openmpi-bin, then run "
        "CMake and build again ({})",
        size, dlerror()));
  }
  std::unique_ptr<Cluster> cluster(reinterpret_cast<decltype(&dapsim_join_cluster)>(entry)());
  if (cluster->size() != size) {
    refuse(fmt::format(
        "{} ranks were started, but MPI sees {}: use the mpirun of the MPI that dapsim was built with", size,
        cluster->size()));
  }
  return cluster;
}

}  // namespace dapsim::cli
