// Lists of layers in SCALE-Sim's two CSV forms. docs/reference/cost-and-sweep.md describes them.
#pragma once

#include <filesystem>
#include <string>
#include <vector>

#include <dapsim/simulator/view.hpp>

namespace dapsim {

/// An m by k matrix times a k by n one, `count` times over.
struct TopologyLayer {
  std::string name;
  Index m = 0;
  Index k = 0;
  Index n = 0;
  Index count = 1;

  bool operator==(const TopologyLayer&) const = default;
};

/// A convolution becomes the product of its filters with its patches, one for each group of channels.
/// Throws InputError.
std::vector<TopologyLayer> read_topology(const std::filesystem::path& path);

}  // namespace dapsim
