// What is random within a step of training: dropout, and the cropping and flipping of images.
#pragma once

#include <cstdint>

#include <dapsim/simulator/base/index.hpp>

namespace dapsim {

struct Augmentation {
  Index crop = 0;     ///< moves each image by up to this many pixels each way, with zeros coming in
  bool flip = false;  ///< mirrors half of them, left to right

  bool any() const { return crop > 0 || flip; }
  bool operator==(const Augmentation&) const = default;
};

/// Numbers that depend only on where they are used, so no thread or block can change them, and a backward
/// pass can have its forward pass's again.
struct Noise {
  std::uint64_t key = 0;
  Index first_pattern = 0;  ///< of this block, in its batch
  Augmentation augmentation{};

  /// Other numbers, for one of several parts.
  Noise part(std::uint64_t which) const { return {draw(which), first_pattern, augmentation}; }

  /// SplitMix64's output at this place in its sequence.
  std::uint64_t draw(std::uint64_t place) const {
    std::uint64_t bits = key + (place + 1) * 0x9E3779B97F4A7C15;
    bits = (bits ^ bits >> 30U) * 0xBF58476D1CE4E5B9;
    bits = (bits ^ bits >> 27U) * 0x94D049BB133111EB;
    return bits ^ bits >> 31U;
  }
};

}  // namespace dapsim
