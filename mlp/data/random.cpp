#include <dapsim/mlp/data/random.hpp>

#include <numeric>

#include <boost/random/uniform_int_distribution.hpp>
#include <boost/random/uniform_real_distribution.hpp>

namespace dapsim {
namespace {

std::mt19937_64 seeded(std::uint64_t seed, Stream stream, std::uint64_t index) {
  // A seed_seq takes 32 bits from each number.
  std::seed_seq sequence{seed, seed >> 32U, static_cast<std::uint64_t>(stream), index, index >> 32U};
  return std::mt19937_64(sequence);
}

}  // namespace

Random::Random(std::uint64_t seed, Stream stream, std::uint64_t index)
    : engine_(seeded(seed, stream, index)) {}

float Random::uniform(float low, float high) {
  return boost::random::uniform_real_distribution<float>(low, high)(engine_);
}

Index Random::below(Index limit) {
  return boost::random::uniform_int_distribution<Index>(0, limit - 1)(engine_);
}

std::vector<Index> Random::permutation(Index count) {
  std::vector<Index> order(count);
  std::iota(order.begin(), order.end(), 0);
  for (Index left = count; left > 1; --left) std::swap(order[left - 1], order[below(left)]);
  return order;
}

void Random::fill(MutableView matrix, float low, float high) {
  for (Index col = 0; col < matrix.cols; ++col) {
    for (Index row = 0; row < matrix.rows; ++row) matrix(row, col) = uniform(low, high);
  }
}

}  // namespace dapsim
