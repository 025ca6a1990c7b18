#include "backends/gpu/janitor.hpp"

#include <condition_variable>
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
};

// Never destroyed: its thread may outlive main().
Janitor& janitor() {
  static auto* const instance = new Janitor;
  return *instance;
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
