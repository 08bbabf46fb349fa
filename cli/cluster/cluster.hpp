// The ranks that a launcher such as mpirun has started, and how their job ends.
#pragma once

#include <optional>

#include <dapsim/kernels/ranks.hpp>

namespace dapsim::cli {

/// How a command ended: its status and, unless that is 0, why.
struct Exit {
  int status = 0;
  std::string message{};
};

class Cluster : public Ranks {
 public:
  /// The cores that this rank may use, divided among all the ranks that may use them.
  virtual Index cores() const = 0;
  /// Its place among the ranks on the same computer, from 0.
  virtual Index rank_on_host() const = 0;

  /// Every rank's last call. Returns the exit of the lowest rank that failed, or else success.
  /// A rank that has failed does not wait long: if the others stay busy, it returns nothing, and must abort.
  virtual std::optional<Exit> finish(const Exit& mine) = 0;
  /// Kills every rank.
  virtual void abort(int status) = 0;
};

/// What the MPI module exports. The caller owns the result.
extern "C" Cluster* dapsim_join_cluster();

}  // namespace dapsim::cli
