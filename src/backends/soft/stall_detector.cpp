#include "backends/soft/stall_detector.hpp"

#include "runtime/observer.hpp"

namespace pitchwise::soft {

bool is_quiet(Dispatcher& dispatcher) {
  const Clock::time_point now = Clock::now();
  const auto& [on_workers, on_hosts, calling, last_call] = dispatcher.activity();
  return on_workers + on_hosts == dispatcher.kernels.polling(now) && !dispatcher.any_ready() &&
         (calling == 0 || now - last_call >= brief_call);
}

void StallDetector::check(Queue& queue, LastProgress& progress, Guard& guard) {
  if (timeout.count() == 0) return;
  const Clock::time_point now = Clock::now();
  const std::uint64_t finished = dispatcher_.commands_finished;
  if (progress.commands != finished || !dispatcher_.held.empty() || !is_quiet(dispatcher_)) {
    progress = {finished, now};
  }
  // A program that cleans up after a stall need not sit through each later one in full.
  const Clock::duration limit = stalled_at_ == finished ? timeout / 10 : timeout;
  if (now - progress.since < limit) return;
  const bool is_new = std::exchange(stalled_at_, finished) != finished;
  const std::chrono::duration<double> waited = timeout;
  progress = {};
  guard.unlock();
  if (is_new) runtime::notify(&runtime::Observer::stalled, queue, waited.count());
  guard.lock();
  dispatcher_.kernels.abandon_if(
      [&](Queue& running) { return RunningKernels::is_polling(running, now); });
  runtime::refuse(runtime::Status::timeout, "the device has made no progress for {} seconds",
                  waited.count());
}

void StallDetector::check_query(Queue& queue, Guard& guard) {
  // A host that asks less often has work of its own, and is not waiting.
  constexpr std::chrono::milliseconds busy_polling{150};
  const Clock::time_point now = Clock::now();
  if (now - std::exchange(last_query_, now) > busy_polling) queries_ = {};
  check(queue, queries_, guard);
}

}  // namespace pitchwise::soft
