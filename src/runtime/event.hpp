#pragma once

#include "runtime/capture.hpp"
#include "runtime/shared_event.hpp"
#include "runtime/waiting.hpp"

namespace pitchwise::runtime {

/// The point at which it was last recorded. One that never was counts as reached.
struct Event {
  /// Sets the event to the end of the queue.
  void record(const std::shared_ptr<Queue>& queue, const Submission& submission);

  /// Has the queue's later work wait for the latest record.
  void hold_up(Queue& queue, const Submission& submission) const;
  /// Sets `shared`, if it is null. Throws Error.
  void share(Backend& backend);

  /// These throw Error for an event that was last recorded in a capture.
  [[nodiscard]] bool query() const;
  void synchronize() const;
  void check_not_captured() const;

  /// Null for the native API.
  const Context* context = nullptr;
  bool timed = true;
  bool may_be_shared = false;
  Handle handle = 0;
  SyncPoint point = {};
  /// Null until recorded, or if not timed. Valid once the point is reached.
  std::shared_ptr<Timestamp::Time> time = {};
  CaptureState capture_state = {};
  /// Set once another process can record it too. `point` is then only this one's latest record.
  std::shared_ptr<SharedEvent> shared = {};
};

/// The events of the drop-ins. A GPU back end that runs on a drop-in finds its own here, and so can
/// show observers the order between its queues and software ones.
Handles<Event>& vendor_events();

/// The time from one event to another; nothing if either has not been reached.
/// Throws Error if either is not timed or has not been recorded.
std::optional<std::chrono::nanoseconds> elapsed(const Event& start, const Event& end);

}  // namespace pitchwise::runtime
