// Processes that share one job, and what they say to each other. The library knows nothing of how it travels.
#pragma once

#include <chrono>

#include <dapsim/kernels/emulator/packet.hpp>

namespace dapsim {

class Ranks {
 public:
  virtual ~Ranks() = default;

  virtual Index rank() const = 0;
  virtual Index size() const = 0;
  /// Takes a packet for each rank, and returns one from each. Every rank must call it, from its main thread.
  /// It throws if another rank has failed instead.
  virtual std::vector<Packet> exchange(std::vector<Packet> to_each) = 0;

  /// Returns when every rank has come this far.
  void meet() { exchange(std::vector<Packet>(size())); }

  /// The sum of every rank's `count`.
  Index sum(Index count) {
    Packet mine;
    mine.put(count);
    Index total = 0;
    for (Packet& packet : exchange(std::vector(size(), mine))) total += packet.next<Index>();
    return total;
  }

  /// The host's time on adding up the ranks' sums so far, without that spent waiting for the slowest.
  std::chrono::duration<double> combining{};
};

/// The patterns of a set that this rank holds. Without `ranks`, the set is not shared, and all are here.
struct Portion {
  Ranks* ranks = nullptr;
  Index first = 0;
  Index count = 0;
  Index whole = 0;  ///< the patterns of all the ranks

  bool shared() const { return ranks != nullptr; }
};

}  // namespace dapsim
