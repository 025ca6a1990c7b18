#include "runtime/event.hpp"

namespace pitchwise::runtime {

Handles<Event>& vendor_events() {
  static auto* const instance = new Handles<Event>;
  return *instance;
}

void Event::record(const std::shared_ptr<Queue>& queue, const Submission& submission) {
  if (timed) {
    auto stamp = std::make_shared<Timestamp::Time>(std::chrono::steady_clock::now());
    queue->stamp(stamp, submission);
    time = std::move(stamp);
  }
  point = end_of(queue);
  capture_state = {};
}

void Event::check_not_captured() const {
  if (capture_state.capture)
    capture_state.invalidate(Status::captured_event, "the event was last recorded in a capture");
}

bool Event::query() const {
  check_not_captured();
  return poll({&point, 1});
}

void Event::synchronize() const {
  check_not_captured();
  const SyncPoint awaited = point;  // another thread may record meanwhile
  await({&awaited, 1});
}

std::optional<std::chrono::nanoseconds> elapsed(const Event& start, const Event& end) {
  for (const Event* event : {&start, &end}) {
    event->check_not_captured();
    if (!event->time) {
      refuse(Status::invalid_handle, "the {} event {}", event == &start ? "first" : "second",
             event->timed ? "has not been recorded" : "was created without timing");
    }
  }
  if (!start.query() || !end.query()) return std::nullopt;
  return *end.time - *start.time;
}

}  // namespace pitchwise::runtime
