#include <dapsim/cli/cluster/launcher.hpp>

#include <cstdlib>
#include <fstream>

#include <fmt/format.h>
#include <sys/stat.h>
#include <unistd.h>

#include <dapsim/io/text/number.hpp>

namespace dapsim::cli {
namespace {

std::string_view variable(const char* name) {
  const char* value = std::getenv(name);
  return value == nullptr ? "" : value;
}

std::optional<Index> number_in(const char* name) { return parse_count(variable(name)); }

/// A launcher gives the variable to its children, and does not have it itself.
bool parent_has(const char* name) {
  const std::string mine = fmt::format("{}={}", name, variable(name));
  std::ifstream entries(fmt::format("/proc/{}/environ", getppid()));
  for (std::string entry; std::getline(entries, entry, '\0');) {
    if (entry == mine) return true;
  }
  return false;
}

/// Open MPI's launchers, prterun, and srun --mpi=pmix.
std::optional<Launch> through_pmix() {
  const auto rank = number_in("PMIX_RANK");
  const std::string_view job = variable("PMIX_NAMESPACE");
  if (!rank || job.empty()) return std::nullopt;
  // Another launcher may run within a step of Slurm's, whose tasks are then its daemons and not the ranks.
  const char* size = job.starts_with("slurm.pmix.") ? "SLURM_STEP_NUM_TASKS" : "OMPI_COMM_WORLD_SIZE";
  return Launch{*rank, number_in(size), parent_has("PMIX_NAMESPACE")};
}

/// The launchers of MPICH's family, and srun --mpi=pmi2. With no line to one, the variables are left over.
std::optional<Launch> through_pmi() {
  const auto size = number_in("PMI_SIZE");
  struct stat status{};
  const bool has_socket =
      fstat(parse_plain<int>(variable("PMI_FD")).value_or(-1), &status) == 0 && S_ISSOCK(status.st_mode);
  const bool has_port = !variable("PMI_PORT").empty() || !variable("PMI_CONTROL_PORT").empty();
  if (!size || !(has_socket || has_port)) return std::nullopt;
  return Launch{number_in("PMI_RANK").value_or(0), size, parent_has("PMI_SIZE")};
}

}  // namespace

std::optional<Launch> find_launch() {
  if (const std::string_view alone = variable("DAPSIM_ALONE"); !alone.empty() && alone != "0")
    return std::nullopt;
  std::optional<Launch> launch = through_pmix();
  if (!launch || launch->size == 1) launch = through_pmi();
  return launch && launch->size != 1 ? launch : std::nullopt;
}

}  // namespace dapsim::cli
