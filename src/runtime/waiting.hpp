// The host's side of waiting for points.
#pragma once

#include <span>

#include "runtime/backend.hpp"

namespace pitchwise::runtime {

inline bool reached(const SyncPoint& point) {
  return !point.queue || point.queue->reached(point.seqno);
}

inline SyncPoint end_of(const std::shared_ptr<Queue>& queue) {
  return {queue, queue->last(), queue->hold_last()};
}

/// Makes the queue's later work wait for `point`.
inline void follow(Queue& queue, const SyncPoint& point, const Submission& submission = {}) {
  if (point.queue && point.queue.get() != &queue) queue.follow(point, submission);
}

/// Whether all are reached. If so, throws what a command of their queues has thrown.
bool poll(std::span<const SyncPoint> points);

/// Whether the API's documents promise a wait. The checker takes order only from those that they
/// do.
enum class Guarantee : std::uint8_t { documented, none };

/// Waits without the runtime's lock. With WaitMode::until_done it then throws as poll() does.
void await(std::span<const SyncPoint> points, WaitMode mode = WaitMode::until_done,
           Guarantee guarantee = Guarantee::documented);

/// For a call that may wait for ever on a GPU, and does not here. If a checker has a hang timeout,
/// waits until the points are reached or a stall has been reported; otherwise returns at once.
void await_or_report_stall(std::span<const SyncPoint> points);

/// Throws Error in a host function, where a wait to the end could be for itself.
void check_may_wait();

/// Whether this thread is in a host function that the API of its current call has queued.
bool is_in_host_function();

/// For a back end to call a host function through, and to drop it.
void run_host_function(HostCall& call);

}  // namespace pitchwise::runtime
