// The driver waits for the device when memory or a module is freed, and the device may be waiting
// for the very thread that frees. So another thread does it. That wait may also hold up other
// threads' calls, such as the one that would release a value wait. So no free starts while a value
// wait is on a device, and no value wait goes to one while a free is starting.
#pragma once

#include <functional>
#include <mutex>

#include "backends/gpu/events.hpp"

namespace pitchwise::gpu {

/// Runs a task soon, in a context, and after those given earlier. Its errors are dropped, and
/// so is the task once the process exits.
void free_later(ContextHandle context, std::function<void()> task) noexcept;

/// Waits until all tasks are done, or for a few seconds if the device holds them up; then false.
bool wait_for_deferred_frees();

/// While one holds, no task starts.
class FreesPostponed {
 public:
  /// Waits a little for a task that is running. Not under the runtime's lock.
  FreesPostponed();
  /// Does not hold if one is running.
  explicit FreesPostponed(std::try_to_lock_t /*tag*/);
  ~FreesPostponed();
  FreesPostponed(const FreesPostponed&) = delete;
  FreesPostponed& operator=(const FreesPostponed&) = delete;

  [[nodiscard]] bool holds() const { return holds_; }
  /// Nor does one start afterwards, until the event has happened or has been dropped.
  void extend_until(ContextHandle context, const SharedEvent& event) const;

 private:
  bool holds_ = true;
};

}  // namespace pitchwise::gpu
