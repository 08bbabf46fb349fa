// A device's memory and its pending work. Nothing is sent until the host needs a value, or much is waiting.
#pragma once

#include <functional>
#include <mutex>

#include <dapsim/kernels/engines/gpu/arena.hpp>
#include <dapsim/kernels/engines/gpu/backlog.hpp>
#include <dapsim/kernels/engines/gpu/device.hpp>

namespace dapsim::gpu {

/// The device's sizes and places are 32-bit.
inline std::uint32_t narrow(Index value) { return static_cast<std::uint32_t>(value); }

/// One kernel on some views, of which the first `outputs` are written.
struct Call {
  Form form;
  Index outputs = 1;
  std::span<const View> views;            ///< of matrices, or empty; they may have a step of 0
  std::span<const std::uint32_t> list{};  ///< indices for the kernel, found at the last place
};

/// There is one for each device in a process, and any thread may use it.
class Queue : public std::enable_shared_from_this<Queue> {
 public:
  static std::shared_ptr<Queue> of(const std::string& choice);
  explicit Queue(Device device);

  /// The number of the kernel with this key. `source` is asked for only the first time.
  std::uint32_t kernel(std::uint64_t key, const std::function<std::string()>& source);
  void add(const Call& call);
  void side_by_side(Index tasks, const std::function<void(Index)>& task);
  /// One value, without fetching the rest of its matrix.
  float read(const View& value);

 private:
  class Copy;
  struct Upload {
    Index from;  ///< in the table
    Index to;
    Index size;
  };

  Copy& copy_of(Allocation& allocation);
  void grow();
  void send();
  /// Sends, waits, and throws OverflowError if any result so far was not finite.
  void download(Index first, std::span<float> to);
  template <class Body>
  auto guarded(Body body);

  std::recursive_mutex mutex_;
  Device device_;
  cl::Context context_;
  cl::CommandQueue commands_;
  cl::Buffer memory_;
  Index capacity_ = 0;
  Arena arena_;
  std::vector<cl::Kernel> kernels_;
  std::map<std::uint64_t, std::uint32_t> kernel_numbers_;

  Backlog backlog_;
  std::vector<std::uint32_t> table_;  ///< all that goes up with the next sending
  std::vector<Upload> uploads_;
  std::vector<std::pair<Index, Index>> freed_;  ///< not reused before then, since pending calls may name them
  Index sendings_ = 0;
  cl::Event last_sent_;
};

}  // namespace dapsim::gpu
