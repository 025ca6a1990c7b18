// The host's side of waiting for points.
#pragma once

#include <span>

#include "runtime/backend.hpp"

namespace pitchwise::runtime {

inline bool reached(const Point& point) {
  return !point.queue || point.queue->reached(point.ticket);
}

inline Point end_of(const std::shared_ptr<Queue>& queue) { return {queue, queue->last()}; }

/// Makes the queue's later work wait for `point`.
void follow(Queue& queue, const Point& point);

/// Whether all are reached. If so, throws what a command of their queues has thrown.
bool poll(std::span<const Point> points);

/// Whether the caller's caller may count on a wait, or it only happens to be how we do things.
enum class Promise : std::uint8_t { given, none };

/// Waits without the runtime's lock. With unlimited patience it then throws as poll() does.
void await(std::span<const Point> points, Patience patience = Patience::unlimited,
           Promise promise = Promise::given);

/// Throws Error in a host function, where a wait with unlimited patience could be for itself.
void check_may_wait();

bool is_in_host_function();

/// For a back end to call a host function through, and to drop it.
void run_host_function(Call& call);

}  // namespace pitchwise::runtime
