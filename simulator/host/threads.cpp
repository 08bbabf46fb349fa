// Each task is offered to a worker, and the caller takes back any that has not been begun. So a worker that
// the system is not running holds no one up, and a crowded computer does no worse than with one thread.
#include <dapsim/simulator/host/threads.hpp>

#include <atomic>
#include <chrono>
#include <condition_variable>
#include <csignal>
#include <exception>
#include <memory>
#include <mutex>
#include <system_error>
#include <thread>
#include <vector>

#include <pthread.h>

#include <dapsim/simulator/base/finally.hpp>
#include <dapsim/simulator/formats/float_mode.hpp>

namespace dapsim::host {
namespace {

using namespace std::chrono_literals;
using Clock = std::chrono::steady_clock;
using Task = std::function<void(Index)>;

// Waking a thread takes tens of microseconds, which is as long as many tasks. So a thread stays awake for a
// few times that, and meanwhile gives its core to anything else that wants it.
constexpr Clock::duration time_awake = 200us;
// A task that has been begun is most likely about to end, and a core that is given up is gone for
// milliseconds.
constexpr Clock::duration callers_time_on_core = 20us;

/// Whether this thread must run tasks by itself: it is inside one already, or its workers have ended.
constinit thread_local bool alone = false;

/// Where one thread waits for another to change an atomic.
class Bell {
 public:
  void ring() {
    if (!asleep_) return;
    {
      const std::scoped_lock lock(mutex_);
      asleep_ = false;
    }
    rung_.notify_one();
  }

  /// A thread that wakes too late for a task stays awake for the next.
  void wait_until(const auto& ready, Clock::duration time_on_core = {}) {
    while (!ready()) {
      const Clock::time_point began = Clock::now();
      for (Clock::duration waited{}; waited < time_awake; waited = Clock::now() - began) {
        if (waited >= time_on_core) std::this_thread::yield();
        if (ready()) return;
      }
      std::unique_lock lock(mutex_);
      asleep_ = true;
      rung_.wait(lock, [&] { return !asleep_ || ready(); });
      asleep_ = false;
    }
  }

 private:
  std::atomic<bool> asleep_ = false;
  std::mutex mutex_;
  std::condition_variable rung_;
};

/// Signals from outside are for the program's own threads. A thread that is made meanwhile never gets them.
auto block_signals() {
  sigset_t blocked;
  sigset_t before;
  sigfillset(&blocked);
  for (const int own : {SIGSEGV, SIGBUS, SIGILL, SIGFPE, SIGTRAP, SIGSYS, SIGPIPE, SIGPROF})
    sigdelset(&blocked, own);
  pthread_sigmask(SIG_BLOCK, &blocked, &before);
  return Finally([before] { pthread_sigmask(SIG_SETMASK, &before, nullptr); });
}

/// It is always offered the task of the same number, so that task's data stays in its cache.
class alignas(64) Worker {
 public:
  explicit Worker(Index number) : number_(number) {
    const auto blocked = block_signals();
    thread_ = std::thread([this] { serve(); });
  }
  Worker(const Worker&) = delete;
  Worker& operator=(const Worker&) = delete;
  ~Worker() {
    state_ = State::dismissed;
    offered_.ring();
    thread_.join();
  }

  void offer(const Task& task) {
    task_ = &task;
    state_ = State::offered;
    offered_.ring();
  }
  bool take_back() { return claim(State::idle); }
  void wait() {
    done_.wait_until([&] { return state_ == State::idle; }, callers_time_on_core);
  }

 private:
  enum class State : std::uint8_t { idle, offered, running, dismissed };

  bool claim(State next) {
    State expected = State::offered;
    return state_ == expected && state_.compare_exchange_strong(expected, next);
  }

  void serve() {
    alone = true;
    while (state_ != State::dismissed) {
      offered_.wait_until([&] { return state_ != State::idle; });
      if (!claim(State::running)) continue;
      (*task_)(number_);
      state_ = State::idle;
      done_.ring();
    }
  }

  std::atomic<State> state_ = State::idle;
  const Task* task_ = nullptr;
  Index number_;
  Bell offered_;
  Bell done_;
  std::thread thread_;
};

/// The workers of one calling thread, which end when it does.
class Team {
 public:
  static Team& of_this_thread() {
    thread_local Team team;
    return team;
  }

  /// `task` must not throw.
  void run(Index count, const Task& task) {
    grow_to(count - 1);
    const Index helped = std::min(count - 1, workers_.size());
    for (Index i = 0; i < helped; ++i) workers_[i]->offer(task);
    task(0);
    for (Index i = 1; i < count; ++i) {
      if (i > helped || workers_[i - 1]->take_back()) task(i);
    }
    for (Index i = 0; i < helped; ++i) workers_[i]->wait();
  }

 private:
  Team() {
    living = this;
    [[maybe_unused]] static const int registered = pthread_atfork(nullptr, nullptr, [] {
      if (living != nullptr) living->abandon();
    });
  }
  ~Team() {
    if (alone) abandon();
    alone = true;
    living = nullptr;
  }

  void grow_to(Index size) {
    try {
      while (workers_.size() < std::min(size, most_))
        workers_.push_back(std::make_unique<Worker>(workers_.size() + 1));
    } catch (const std::system_error&) {
      most_ = workers_.size();  // the system allows no more threads, so the caller does the rest
    }
  }

  /// For workers that cannot be waited for: in the child of a fork, or when a task calls exit().
  void abandon() {
    for (std::unique_ptr<Worker>& worker : workers_) [[maybe_unused]]
      const Worker* lost = worker.release();
    workers_.clear();
  }

  static constinit thread_local inline Team* living = nullptr;
  std::vector<std::unique_ptr<Worker>> workers_;
  Index most_ = max_threads;
};

}  // namespace

void on_threads(Index count, const Task& task) {
  if (count == 0) return;
  // A new thread inherits the mode in which it was made, and would keep it for whatever it ran next.
  const FloatMode callers(std::nullopt);
  if (alone) {
    for (Index i = 0; i < count; ++i) task(i);
    return;
  }
  const auto inside = set_for_now(alone, true);
  std::mutex mutex;
  std::exception_ptr failure;
  Index failed_task = count;
  const auto guarded = [&](Index i) {
    try {
      task(i);
    } catch (...) {
      const std::scoped_lock lock(mutex);
      if (i > failed_task) return;
      failed_task = i;
      failure = std::current_exception();
    }
  };
  Team::of_this_thread().run(count, std::cref(guarded));
  if (failure) std::rethrow_exception(failure);
}

}  // namespace dapsim::host
