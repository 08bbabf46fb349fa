// Seeded random numbers that are the same with every standard library.
#pragma once

#include <cstdint>
#include <random>
#include <vector>

#include <dapsim/simulator/view.hpp>

namespace dapsim {

/// Each use has its own stream, so that one seed can serve them all without one disturbing another.
enum class Stream : std::uint8_t { weights, shuffle, split, data };

class Random {
 public:
  Random(std::uint64_t seed, Stream stream, std::uint64_t index = 0);

  float uniform(float low, float high);
  Index below(Index limit);
  std::vector<Index> permutation(Index count);
  /// Fills a matrix, column by column, from the uniform distribution.
  void fill(MutableView matrix, float low, float high);

 private:
  std::mt19937_64 engine_;
};

}  // namespace dapsim
