#include "backends/gpu/deferred_frees.hpp"

#include <unistd.h>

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
  bool at_work = false;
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

// NOLINTBEGIN(bugprone-empty-catch): nobody is left to tell
void work() {
  DeferredFrees& state = deferred_frees();
  std::unique_lock lock(state.mutex);
  while (!state.tasks.empty()) {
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

void wait_for_deferred_frees() {
  DeferredFrees& state = deferred_frees();
  std::unique_lock lock(state.mutex);
  state.finished.wait_for(lock, std::chrono::seconds(5), [&] { return !state.at_work; });
}

}  // namespace pitchwise::gpu
