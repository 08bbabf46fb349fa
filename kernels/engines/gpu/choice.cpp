// Which device to use. It needs no OpenCL, so it can be tested on any list of devices.
#include <algorithm>

#include <fmt/format.h>

#include <dapsim/kernels/engines/gpu/gpu.hpp>

namespace dapsim::gpu {
namespace {

bool matches(const DeviceInfo& device, const std::string& choice) {
  if (choice.find_first_not_of("0123456789") == std::string::npos)
    return choice.empty() || choice == std::to_string(device.number);
  return lower_case(fmt::format("{} {}", device.name, device.platform)).find(lower_case(choice)) !=
         std::string::npos;
}

}  // namespace

DeviceInfo choose_among(std::span<const DeviceInfo> devices, const std::string& choice, Index turn) {
  const auto wanted = [&](const DeviceInfo& device) { return matches(device, choice); };
  std::vector<DeviceInfo> peers;
  for (const DeviceInfo& device : devices) {
    if (!wanted(device) || !device.lacks.empty()) continue;
    // Another driver's device may be the same card again, or a slow one that every rank would wait for.
    if (peers.empty() || (device.is_gpu == peers[0].is_gpu && device.platform == peers[0].platform))
      peers.push_back(device);
  }
  if (!peers.empty()) return peers[turn % peers.size()];

  const auto unusable = std::ranges::find_if(devices, wanted);
  if (unusable == devices.end())
    throw InputError(fmt::format("no OpenCL device matches '{}': 'dapsim devices' lists them", choice));
  throw InputError(
      fmt::format("{} cannot be used, because it lacks {}: take another from 'dapsim devices', or use "
                  "--engine fast",
                  unusable->name, unusable->lacks));
}

}  // namespace dapsim::gpu
