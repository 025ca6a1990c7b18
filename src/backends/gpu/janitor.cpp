#include "backends/gpu/janitor.hpp"

#include <unistd.h>

#include <condition_variable>
#include <cstdlib>
#include <deque>
#include <mutex>
#include <thread>

namespace pitchwise::gpu {
namespace {

struct Janitor {
  std::mutex mutex;
  std::condition_variable finished;
  std::deque<std::pair<ContextHandle, std::function<void()>>> chores;
  bool at_work = false;
  bool exiting = false;
  pid_t process = getpid();
};

void stop_at_exit();

// Never destroyed: its thread may outlive main().
Janitor& janitor() {
  static auto* const instance = new Janitor;
  // The driver is initialised by now, so its own handlers run after this one.
  [[maybe_unused]] static const int registered = std::atexit(stop_at_exit);
  return *instance;
}

// The end of main() drops buffers, and the driver must not be called while it shuts down.
void stop_at_exit() {
  Janitor& state = janitor();
  if (state.process != getpid()) return;  // a forked child has no such thread
  std::unique_lock lock(state.mutex);
  state.exiting = true;
  state.chores.clear();
  state.finished.wait_for(lock, std::chrono::seconds(2), [&] { return !state.at_work; });
}

// NOLINTBEGIN(bugprone-empty-catch): nobody is left to tell
void work() {
  Janitor& state = janitor();
  std::unique_lock lock(state.mutex);
  while (!state.chores.empty()) {
    const auto [context, chore] = std::move(state.chores.front());
    state.chores.pop_front();
    lock.unlock();
    try {
      const InContext in_context(context);
      const BesideCaptures beside_captures;
      chore();
    } catch (const Error&) {
    }
    lock.lock();
  }
  state.at_work = false;
  state.finished.notify_all();
}

}  // namespace

void tidy_later(ContextHandle context, std::function<void()> chore) noexcept try {
  Janitor& state = janitor();
  const std::scoped_lock lock(state.mutex);
  if (state.exiting) return;
  state.chores.emplace_back(context, std::move(chore));
  if (!state.at_work) std::thread(work).detach();
  state.at_work = true;
} catch (const std::exception&) {
}
// NOLINTEND(bugprone-empty-catch)

void await_tidying() {
  Janitor& state = janitor();
  std::unique_lock lock(state.mutex);
  state.finished.wait_for(lock, std::chrono::seconds(5), [&] { return !state.at_work; });
}

}  // namespace pitchwise::gpu
