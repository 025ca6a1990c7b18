// When the watcher thread polls. Waking a worker for each submission would cost more than most
// copies, so while submissions keep coming, the watcher starts them every so often.
#pragma once

#include <condition_variable>

#include "backends/soft/queue.hpp"

namespace pitchwise::soft {

class WatchTimer {
 public:
  /// Whether the watcher will soon poll for ready queues.
  [[nodiscard]] bool watches_queues() const { return watches_queues_; }

  void wake() { wakeup_.notify_one(); }
  void note_submission() {
    submitted_ = true;
    if (!std::exchange(watches_queues_, true)) wake();
  }
  /// For much work, which should not wait for the next poll.
  void wake_early() {
    if (!std::exchange(woken_early_, true)) wake();
  }
  void note_parked_on_value() {
    if (!std::exchange(watches_values_, true)) wake();
  }

  /// What the watcher has found.
  struct Poll {
    Clock::time_point time;
    bool queues_ready;
    bool calls_unstarted;
    bool polls_values_soon;
    /// When it must be back for other reasons than these.
    Clock::time_point deadline;
  };

  /// Sleeps until the next poll is due, and for as long as `paused` is set.
  void sleep_after(const Poll& poll, const std::atomic<bool>& paused, Guard& guard);

 private:
  std::condition_variable wakeup_;
  bool submitted_ = false;
  bool woken_early_ = false;
  bool watches_queues_ = false;
  bool watches_values_ = false;
  Clock::time_point last_submission_;
  Clock::duration period_{0};
};

}  // namespace pitchwise::soft
