// Storage for bit planes.
#pragma once

#include <array>
#include <cstdint>
#include <vector>

#include <dapsim/simulator/base/index.hpp>

namespace dapsim::bit {

using Word = std::uint64_t;

/// A plane is a whole number of these: the 32x32 PEs that the host runs at once.
inline constexpr Index chunk_words = 16;

/// Zeros at first, aligned for the host's vectors. It only grows.
class Words {
 public:
  explicit Words(Index count = 0) { at_least(count); }

  Word* at_least(Index count) {
    if (chunks_.size() * chunk_words < count) chunks_.resize(divide_up(count, chunk_words));
    return data();
  }
  Word* data() { return reinterpret_cast<Word*>(chunks_.data()); }  // NOLINT(*-reinterpret-cast)

 private:
  struct alignas(64) Chunk {
    std::array<Word, chunk_words> words{};
  };
  std::vector<Chunk> chunks_;
};

}  // namespace dapsim::bit
