#include "runtime/event.hpp"

namespace pitchwise::runtime {
namespace {

std::optional<WaitValue> foreign_record_of(const Event& event) {
  return event.shared ? event.shared->foreign_record() : std::nullopt;
}

}  // namespace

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
  if (shared) shared->record(*queue, submission);
  point = end_of(queue);
  capture_state = {};
}

void Event::hold_up(Queue& queue, const Submission& submission) const {
  if (auto wait = foreign_record_of(*this)) {
    queue.submit(std::move(*wait), submission);
  } else {
    follow(queue, point, submission);
  }
}

void Event::share(Backend& backend) {
  if (shared) return;
  shared = std::make_shared<SharedEvent>(backend);
  if (!point.queue) return;
  // On a queue of its own, since the point's may have had more work since.
  const std::shared_ptr<Queue> queue = backend.make_queue();
  follow(*queue, point);
  shared->record(*queue, {});
}

void Event::check_not_captured() const {
  if (capture_state.capture)
    capture_state.invalidate(Status::captured_event, "the event was last recorded in a capture");
}

bool Event::query() const {
  check_not_captured();
  const std::optional<WaitValue> wait = foreign_record_of(*this);
  if (!wait) return poll({&point, 1});
  if (wait->accepts(wait->word.load())) return true;
  if (!(*wait->is_abandoned)()) return false;
  const SyncPoint failing = shared->point_after(*wait);
  await({&failing, 1});
  return true;
}

void Event::synchronize() const {
  check_not_captured();
  const std::optional<WaitValue> wait = foreign_record_of(*this);
  // A copy, since another thread may record meanwhile.
  const SyncPoint awaited = wait ? shared->point_after(*wait) : point;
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
