// dapsim devices: what --engine gpu can run on.
#include <nlohmann/json.hpp>

#include <dapsim/cli/options/arguments.hpp>
#include <dapsim/kernels/engines/gpu/gpu.hpp>
#include <dapsim/study/text.hpp>

namespace dapsim::cli {
namespace {

void run_devices(const Arguments& arguments, Output out) {
  arguments.operands(0, 0);
  Table table("rllrll", {"--device", "name", "kind", "usable MiB", "platform", ""});
  for (const gpu::DeviceInfo& device : gpu::list_devices()) {
    table.add({std::to_string(device.number), device.name, device.is_gpu ? "GPU" : "other",
               grouped(device.memory_bytes >> 20U), device.platform,
               device.lacks.empty() ? "" : "unusable: it lacks " + device.lacks});
    out.json["devices"].push_back({{"number", device.number},
                                   {"name", device.name},
                                   {"gpu", device.is_gpu},
                                   {"usable", device.lacks.empty()},
                                   {"memory_bytes", device.memory_bytes},
                                   {"platform", device.platform}});
  }
  out.text = table.text();
}

}  // namespace

Command devices_command() {
  return {"devices",  "List the OpenCL devices that --engine gpu can use", "[--json]", "--json", {},
          run_devices};
}

}  // namespace dapsim::cli
