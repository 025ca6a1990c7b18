#include "backends/soft/watch_timer.hpp"

namespace pitchwise::soft {

void WatchTimer::sleep_after(const Poll& poll, const std::atomic<bool>& paused, Guard& guard) {
  using std::chrono::microseconds;
  // The period grows while no queue is found ready, since each poll takes a core from some copy.
  constexpr Clock::duration shortest = microseconds(250);
  constexpr Clock::duration longest = microseconds(2000);
  constexpr microseconds submissions_over{5000};
  // Time for a host to end a burst of submissions and wait, which spares two handovers.
  constexpr microseconds grace{100};

  if (std::exchange(submitted_, false)) last_submission_ = poll.time;
  watches_queues_ = poll.time - last_submission_ < submissions_over;
  watches_values_ = poll.polls_values_soon;
  woken_early_ = false;
  period_ =
      poll.queues_ready || !watches_queues_ ? shortest : std::clamp(2 * period_, shortest, longest);

  Clock::time_point next = poll.deadline;
  if (watches_queues_) {
    next = std::min(next, poll.time + period_);
  } else if (poll.queues_ready || poll.calls_unstarted) {
    next = std::min(next, poll.time + longest);
  }
  next == Clock::time_point::max() ? wakeup_.wait(guard) : void(wakeup_.wait_until(guard, next));
  if (woken_early_) wakeup_.wait_for(guard, grace);
  wakeup_.wait(guard, [&] { return !paused; });
}

}  // namespace pitchwise::soft
