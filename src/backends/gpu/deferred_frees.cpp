#include "backends/gpu/deferred_frees.hpp"

#include <unistd.h>

#include <bit>
#include <condition_variable>
#include <cstdlib>
#include <deque>
#include <mutex>
#include <thread>

#include "runtime/call_scope.hpp"

namespace pitchwise::gpu {
namespace {

struct DeferredFrees {
  std::mutex mutex;
  std::condition_variable finished;
  std::deque<std::pair<ContextHandle, std::function<void()>>> tasks;
  /// The events after value waits that may still be on a device.
  std::deque<std::pair<ContextHandle, std::weak_ptr<OpaqueEvent>>> waits;
  std::size_t postponers = 0;
  /// Whether the thread is there, and whether it is within a task.
  bool at_work = false;
  bool is_freeing = false;
  bool exiting = false;
  pid_t process = getpid();
};

void stop_at_exit();

// Never destroyed: its thread may outlive main().
DeferredFrees& deferred_frees() {
  static auto* const instance = new DeferredFrees;
  // The driver is initialised by now, so its own handlers run after this one.
  [[maybe_unused]] static const int registered = std::atexit(stop_at_exit);
  return *instance;
}

// The end of main() drops buffers, and the driver must not be called while it shuts down.
void stop_at_exit() {
  DeferredFrees& state = deferred_frees();
  if (state.process != getpid()) return;  // a forked child has no such thread
  std::unique_lock lock(state.mutex);
  state.exiting = true;
  state.tasks.clear();
  state.finished.wait_for(lock, std::chrono::seconds(2), [&] { return !state.at_work; });
}

bool is_over(ContextHandle context, const std::weak_ptr<OpaqueEvent>& wait) try {
  const SharedEvent event = wait.lock();
  if (!event) return true;
  const InContext in_context(context);
  const RelaxedCaptureMode relaxed_capture;
  return has_happened(event.get());
} catch (const Error&) {
  return true;
}

// Lets go of the lock meanwhile: over a drop-in, a query takes the runtime's, which comes first.
void let_waits_pass(DeferredFrees& state, std::unique_lock<std::mutex>& lock) {
  while (!state.exiting && (state.postponers > 0 || !state.waits.empty())) {
    const auto waits = std::exchange(state.waits, {});
    lock.unlock();
    const auto pending = std::ranges::find_if_not(
        waits, [](const auto& wait) { return is_over(wait.first, wait.second); });
    if (waits.empty() || pending != waits.end())
      std::this_thread::sleep_for(std::chrono::milliseconds(1));
    lock.lock();
    state.waits.insert(state.waits.begin(), pending, waits.end());
  }
}

// NOLINTBEGIN(bugprone-empty-catch): nobody is left to tell
void work() {
  DeferredFrees& state = deferred_frees();
  std::unique_lock lock(state.mutex);
  while (!state.tasks.empty()) {
    let_waits_pass(state, lock);
    if (state.exiting) break;
    state.is_freeing = true;
    const auto [context, task] = std::move(state.tasks.front());
    state.tasks.pop_front();
    lock.unlock();
    try {
      const InContext in_context(context);
      const RelaxedCaptureMode relaxed_capture;
      const runtime::InternalUse internal;
      task();
    } catch (const Error&) {
    }
    lock.lock();
    state.is_freeing = false;
    state.finished.notify_all();
  }
  state.at_work = false;
  state.finished.notify_all();
}

}  // namespace

void free_later(ContextHandle context, std::function<void()> task) noexcept try {
  DeferredFrees& state = deferred_frees();
  const std::scoped_lock lock(state.mutex);
  if (state.exiting) return;
  state.tasks.emplace_back(context, std::move(task));
  if (!state.at_work) std::thread(work).detach();
  state.at_work = true;
} catch (const std::exception&) {
}
// NOLINTEND(bugprone-empty-catch)

FreesPostponed::FreesPostponed() {
  DeferredFrees& state = deferred_frees();
  std::unique_lock lock(state.mutex);
  ++state.postponers;
  // A free that lasts so long has begun its wait without ours, and may depend on this very caller.
  state.finished.wait_for(lock, std::chrono::milliseconds(100), [&] { return !state.is_freeing; });
}

FreesPostponed::FreesPostponed(std::try_to_lock_t /*tag*/) {
  DeferredFrees& state = deferred_frees();
  const std::scoped_lock lock(state.mutex);
  holds_ = !state.is_freeing;
  if (holds_) ++state.postponers;
}

FreesPostponed::~FreesPostponed() {
  if (!holds_) return;
  DeferredFrees& state = deferred_frees();
  const std::scoped_lock lock(state.mutex);
  --state.postponers;
}

void FreesPostponed::extend_until(ContextHandle context, const SharedEvent& event) const {
  if (!holds_) return;
  DeferredFrees& state = deferred_frees();
  const std::scoped_lock lock(state.mutex);
  // Every so often, so that a program that frees nothing keeps no more than its pending waits.
  if (std::has_single_bit(state.waits.size())) {
    std::erase_if(state.waits, [](const auto& wait) { return wait.second.expired(); });
  }
  state.waits.emplace_back(context, event);
}

bool wait_for_deferred_frees() {
  DeferredFrees& state = deferred_frees();
  std::unique_lock lock(state.mutex);
  return state.finished.wait_for(lock, std::chrono::seconds(5), [&] { return !state.at_work; });
}

}  // namespace pitchwise::gpu
