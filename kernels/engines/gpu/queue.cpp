#include <dapsim/kernels/engines/gpu/queue.hpp>

#include <bit>
#include <cstring>

#include <fmt/format.h>

#include <dapsim/simulator/formats/float_mode.hpp>
#include <dapsim/simulator/ledger/meter.hpp>

namespace dapsim::gpu {
namespace {

constexpr Index word = sizeof(float);
constexpr Index least_capacity = Index{1} << 22;
constexpr Index most_carried = Index{1}
                               << 18;  // a larger matrix goes up by itself, and the host waits for it
constexpr Index most_waiting = 512;
constexpr Index most_in_table = Index{1} << 24;

}  // namespace

class Queue::Copy final : public Allocation::Copy {
 public:
  Copy(std::shared_ptr<Queue> owner, Allocation& of, Index at)
      : queue(std::move(owner)), allocation(&of), first(at) {}
  Copy(const Copy&) = delete;
  Copy& operator=(const Copy&) = delete;

  ~Copy() override {
    const std::scoped_lock lock(queue->mutex_);
    queue->freed_.emplace_back(first, allocation->size);
  }

  // Even if the host is current, pending calls must have the old values before it changes them.
  void fetch() override {
    const bool stale = allocation->current == Allocation::Current::device;
    queue->download(first, {allocation->values, stale ? allocation->size : 0});
    allocation->current = Allocation::Current::both;
  }

  std::shared_ptr<Queue> queue;
  Allocation* allocation;
  Index first;
  // How many of the dispatches of that sending must precede a read, and a write.
  Index sending = 0;
  Index before_reading = 0;
  Index before_writing = 0;
};

/// A driver's threads and compiler must not inherit the machine's rounding.
template <class Body>
auto Queue::guarded(Body body) {
  const std::scoped_lock lock(mutex_);
  const host::FloatMode callers(std::nullopt);
  try {
    return body();
  } catch (const cl::Error& error) {
    fail(device_, error);
  }
}

std::shared_ptr<Queue> Queue::of(const std::string& choice) {
  static std::mutex mutex;
  // Never destroyed: at exit, the driver may have gone first.
  static auto& queues = *new std::map<cl_device_id, std::shared_ptr<Queue>>;
  const std::scoped_lock lock(mutex);
  const Device device = find_device(choice);
  std::shared_ptr<Queue>& queue = queues[device.handle()];
  if (!queue) queue = std::make_shared<Queue>(device);
  return queue;
}

Queue::Queue(Device device) : device_(std::move(device)) {
  guarded([&] {
    context_ = cl::Context(device_.handle);
    commands_ = cl::CommandQueue(context_, device_.handle);
    grow();
    commands_.enqueueFillBuffer(memory_, 0.0F, 0, word);
  });
}

std::uint32_t Queue::kernel(std::uint64_t key, const std::function<std::string()>& source) {
  const std::scoped_lock lock(mutex_);
  if (const auto known = kernel_numbers_.find(key); known != kernel_numbers_.end()) return known->second;
  kernels_.push_back(guarded([&] { return build(context_, device_, source()); }));
  return kernel_numbers_[key] = narrow(kernels_.size() - 1);
}

void Queue::grow() {
  const Index capacity =
      std::min(std::max(least_capacity, arena_.end() + arena_.end() / 2), device_.info.memory_bytes / word);
  const cl::Buffer larger(context_, CL_MEM_READ_WRITE, capacity * word);
  if (capacity_ > 0) commands_.enqueueCopyBuffer(memory_, larger, 0, 0, capacity_ * word);
  memory_ = larger;
  capacity_ = capacity;
}

Queue::Copy& Queue::copy_of(Allocation& allocation) {
  auto* copy =
      static_cast<Copy*>(allocation.copy.get());  // NOLINT(*-static-cast-downcast): there is no other kind
  if (copy == nullptr || copy->queue.get() != this) {
    allocation.before_host_writes();  // takes it back from any other device
    const Index first = arena_.take(allocation.size);
    if (const Index needed = arena_.end() * word; needed > device_.info.memory_bytes) {
      arena_.give_back(first, allocation.size);
      throw RunError(fmt::format(
          "{} has too little memory: this job needs at least {} MiB in one piece, and it offers {}. Use "
          "fewer patterns, or --engine fast",
          device_.info.name, divide_up(needed, Index{1} << 20), device_.info.memory_bytes >> 20U));
    }
    auto made = std::make_unique<Copy>(shared_from_this(), allocation, first);
    copy = made.get();
    allocation.copy = std::move(made);
    if (arena_.end() > capacity_) guarded([&] { grow(); });
  }
  if (allocation.current != Allocation::Current::host) return *copy;
  if (allocation.size > most_carried) {
    guarded([&] {
      commands_.enqueueWriteBuffer(memory_, CL_TRUE, copy->first * word, allocation.size * word,
                                   allocation.values);
    });
  } else {
    uploads_.push_back({table_.size(), copy->first, allocation.size});
    table_.resize(table_.size() + allocation.size);
    std::memcpy(&table_[uploads_.back().from], allocation.values, allocation.size * word);
  }
  allocation.current = Allocation::Current::both;
  return *copy;
}

void Queue::add(const Call& call) {
  const std::scoped_lock lock(mutex_);
  Form form = call.form;
  Places places{};
  std::array<Copy*, most_views> copies{};
  Index after = 0;
  for (Index i = 0; i < call.views.size(); ++i) {
    const View& view = call.views[i];
    if (view.empty()) continue;
    Copy& copy = *(copies[i] = &copy_of(*view.allocation));
    if (std::exchange(copy.sending, sendings_) != sendings_) copy.before_reading = copy.before_writing = 0;
    after = std::max(after, i < call.outputs ? copy.before_writing : copy.before_reading);
    places[i] = narrow(copy.first + static_cast<Index>(view.data - view.allocation->values));
    form.steps[2 * i] = narrow(view.rows == 1 ? 0 : view.row_step);
    form.steps[2 * i + 1] = narrow(view.cols == 1 ? 0 : view.col_step);
  }
  if (!call.list.empty()) places.back() = narrow(table_.size());
  table_.insert(table_.end(), call.list.begin(), call.list.end());

  const Index done = backlog_.add(form, places, after);
  for (Index i = 0; i < call.views.size(); ++i) {
    if (copies[i] == nullptr) continue;
    copies[i]->before_writing = std::max(copies[i]->before_writing, done);
    if (i >= call.outputs) continue;
    copies[i]->before_reading = std::max(copies[i]->before_reading, done);
    copies[i]->allocation->current = Allocation::Current::device;
  }
  if ((!backlog_.in_task() && backlog_.dispatches().size() > most_waiting) || table_.size() > most_in_table)
    guarded([&] { send(); });
}

void Queue::side_by_side(Index tasks, const std::function<void(Index)>& task) {
  const std::scoped_lock lock(mutex_);
  backlog_.begin_tasks();
  const Finally end([&] { backlog_.end_tasks(); });
  for (Index i = 0; i < tasks; ++i) {
    backlog_.next_task();
    task(i);
  }
}

void Queue::send() {
  std::vector<std::uint32_t> headers;
  for (const Dispatch& dispatch : backlog_.dispatches()) {
    headers.push_back(narrow(table_.size()));
    const auto append = [&](const auto& words) { table_.insert(table_.end(), words.begin(), words.end()); };
    append(dispatch.form.sizes);
    append(dispatch.form.steps);
    append(dispatch.form.numbers);
    for (const Places& places : dispatch.calls) append(places);
  }
  const Finally forget([&] {
    backlog_.clear();
    table_.clear();
    uploads_.clear();
    ++sendings_;
  });
  if (!table_.empty()) {
    const cl::Buffer table(context_, CL_MEM_READ_ONLY | CL_MEM_COPY_HOST_PTR, table_.size() * word,
                           table_.data());
    for (const Upload& upload : uploads_)
      commands_.enqueueCopyBuffer(table, memory_, upload.from * word, upload.to * word, upload.size * word);
    for (Index i = 0; i < headers.size(); ++i) {
      const auto& [form, calls] = backlog_.dispatches()[i];
      cl::Kernel& kernel = kernels_[form.kernel];
      kernel.setArg(0, memory_);
      kernel.setArg(1, table);
      kernel.setArg(2, headers[i]);
      commands_.enqueueNDRangeKernel(kernel, cl::NullRange, {form.groups * group_size, 1, calls.size()},
                                     {group_size, 1, 1});
    }
    // The host may run one sending ahead of the device, and no further, or tables would pile up.
    if (last_sent_() != nullptr) last_sent_.wait();
    commands_.enqueueMarkerWithWaitList(nullptr, &last_sent_);
    commands_.flush();
  }
  for (const auto& [first, size] : std::exchange(freed_, {})) arena_.give_back(first, size);
}

void Queue::download(Index first, std::span<float> to) {
  guarded([&] {
    send();
    float overflowed = 0;
    if (!to.empty())
      commands_.enqueueReadBuffer(memory_, CL_FALSE, first * word, to.size() * word, to.data());
    commands_.enqueueReadBuffer(memory_, CL_TRUE, 0, word, &overflowed);
    if (overflowed == 0) return;
    commands_.enqueueFillBuffer(memory_, 0.0F, 0, word);
    throw OverflowError();
  });
}

float Queue::read(const View& value) {
  const std::scoped_lock lock(mutex_);
  if (value.allocation == nullptr || value.allocation->current != Allocation::Current::device)
    return value(0, 0);
  float result = 0;
  download(copy_of(*value.allocation).first + static_cast<Index>(value.data - value.allocation->values),
           {&result, 1});
  return result;
}

}  // namespace dapsim::gpu
