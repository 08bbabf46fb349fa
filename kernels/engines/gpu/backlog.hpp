// Work that waits to be sent to the device. Calls that are alike, and do not depend on one another, join
// into one dispatch: so a layer is one dispatch however many blocks its batch has.
#pragma once

#include <algorithm>
#include <array>
#include <cstdint>
#include <span>
#include <vector>

#include <dapsim/simulator/view.hpp>

namespace dapsim::gpu {

// The layout of a call, which common.cl repeats.
inline constexpr Index most_views = 8;
inline constexpr Index most_numbers = 32;

/// What joined calls have in common.
struct Form {
  std::uint32_t kernel = 0;
  std::uint32_t groups = 0;
  std::array<std::uint32_t, 4> sizes{};
  std::array<std::uint32_t, 2 * most_views> steps{};
  std::array<std::uint32_t, most_numbers> numbers{};  ///< the bits of floats

  bool operator==(const Form&) const = default;
};

/// Where one call's views begin.
using Places = std::array<std::uint32_t, most_views>;

struct Dispatch {
  Form form;
  std::vector<Places> calls;
};

class Backlog {
 public:
  std::span<const Dispatch> dispatches() const { return dispatches_; }

  /// The call will follow the first `after` dispatches. Returns how many must precede whatever follows it.
  Index add(const Form& form, const Places& places, Index after) {
    constexpr Index most_calls = 1024;
    Index i = in_task_ ? cursor_ : after;
    while (i < dispatches_.size() &&
           (dispatches_[i].form != form || dispatches_[i].calls.size() == most_calls))
      ++i;
    if (i == dispatches_.size()) dispatches_.push_back({form, {}});
    dispatches_[i].calls.push_back(places);
    cursor_ = i + 1;
    return cursor_;
  }

  // Tasks are known to be independent, though they may write different parts of one matrix. Within a task,
  // each call simply follows the last.
  void begin_tasks() { base_ = dispatches_.size(); }
  void next_task() {
    in_task_ = true;
    cursor_ = base_;
  }
  void end_tasks() { in_task_ = false; }
  bool in_task() const { return in_task_; }

  void clear() {
    dispatches_.clear();
    base_ = cursor_ = 0;
  }

 private:
  std::vector<Dispatch> dispatches_;
  Index base_ = 0;
  Index cursor_ = 0;
  bool in_task_ = false;
};

}  // namespace dapsim::gpu
