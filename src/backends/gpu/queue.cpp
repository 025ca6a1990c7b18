#include "backends/gpu/queue.hpp"

#include <thread>

#include "backends/gpu/deferred_frees.hpp"
#include "runtime/event.hpp"
#include "runtime/observer.hpp"

namespace pitchwise::gpu {
namespace {

using runtime::Dependency;
using runtime::SequenceNumber;
using runtime::WaitMode;

// The driver blocks a thread that is about a thousand commands ahead of a stream. That must be the
// helper, since a caller holds the runtime's lock.
constexpr std::size_t most_driver_commands = 768;
// From so many on, submitting looks for finished commands, whose memory can then go.
constexpr std::size_t worth_retiring = 16;
// Work that has not moved for so long counts as stalled.
constexpr auto stall = std::chrono::milliseconds(10);

constinit thread_local bool is_helper = false;

// If a drop-in runs our work, the checker sees it, and must see its order with software queues too.
bool shows_order_after(const runtime::SyncPoint& point) {
  return runtime::observed() && runtime::is_drop_in_loaded() &&
         point.queue->backend.is_observable();
}

[[noreturn]] void refuse_in_capture() {
  base::fail(ErrorCode::invalid_state,
             "the driver is capturing the stream, which only copies and fills can join; and none "
             "of pageable memory, from host to host, or with a source to read during the call");
}

}  // namespace

Queue::Queue(const runtime::Backend& owner, Card& card, Events& events, HostRoutines host,
             std::optional<StreamHandle> adopted)
    : runtime::Queue(owner),
      card_(card),
      events_(events),
      host_(host),
      owns_stream_(!adopted),
      shared_(!owns_stream_) {
  const InContext in_context(card.context);
  stream_ = adopted ? *adopted : make_stream();
  const bool is_own = context_of(stream_) == card.memory_context;
  constexpr Address per_thread = 2;
  if (!is_own || plan::address_of(stream_) == per_thread) {
    base::fail(ErrorCode::invalid_value, "the stream ({:#x}) is of {}", plan::address_of(stream_),
               !is_own ? "another context" : "one thread, and a Stream is for any");
  }
}

Queue::~Queue() {
  if (owns_stream_) driver().cuStreamDestroy.attempt(stream_);
}

void* Queue::share() {
  shared_ = true;
  return stream_;
}

void Queue::flush() {
  if (!shared_ || is_helper) return;
  std::unique_lock lock(mutex_);
  const SequenceNumber last = finished_ + issued_.size() + held_.size();
  one_issued_.wait(lock, [&] { return finished_ + issued_.size() >= last; });
}

void Queue::check_not_captured() const {
  if (!shared_) return;
  const InContext in_context(card_.context);
  if (capture_of(stream_) != nullptr) refuse_in_capture();
}

void Queue::follow(const runtime::SyncPoint& point, const runtime::Submission& submission) {
  if (shows_order_after(point) || !runtime::reached(point)) submit(Dependency{point}, submission);
}

void Queue::stamp(const std::shared_ptr<runtime::Timestamp::Time>& time,
                  const runtime::Submission& submission) {
  submit(runtime::Timestamp{time}, submission);
}

void Queue::push(runtime::Command&& command, const runtime::Submission& /*submission*/) {
  const InContext in_context(card_.context);
  GraphHandle graph = shared_ ? capture_of(stream_) : nullptr;
  QueuedCommand queued(std::move(command), card_);
  if (graph != nullptr) return capture(std::move(queued), graph);
  if (last() - finished_ >= worth_retiring || queued.driver_commands() > worth_retiring) retire();
  const auto* after = std::get_if<Dependency>(&queued.command());
  bool must_wait = queued.needs_host() || (after != nullptr && !event_at(after->point));
  std::optional<FreesPostponed> no_frees;
  if (queued.stalls_device()) must_wait |= !no_frees.emplace(std::try_to_lock).holds();

  std::unique_lock lock(mutex_);
  if (must_wait || !held_.empty() || !has_room_for(queued)) {
    if (held_.empty()) std::thread([self = shared_from_this()] { self->help(); }).detach();
    held_.push_back(std::move(queued));
    return;
  }
  lock.unlock();  // safe: no helper thread is running, and we hold the runtime's lock
  SharedEvent end = issue(queued);
  if (no_frees) no_frees->extend_until(card_.context, end);
  lock.lock();
  note_issued(std::move(queued), std::move(end));
}

bool Queue::has_room_for(const QueuedCommand& queued) const {
  return driver_commands_ + queued.driver_commands() <= most_driver_commands;
}

void Queue::note_issued(QueuedCommand&& queued, SharedEvent end) {
  // Others may wait for this event in place of all that came before.
  if (!end && !issued_.empty()) end = issued_.back().end;
  driver_commands_ += queued.driver_commands();
  issued_.push_back({std::move(queued), std::move(end)});
}

// The work belongs to the driver's graph, so for this queue it has finished at once.
void Queue::capture(QueuedCommand&& queued, GraphHandle graph) {
  const std::scoped_lock lock(mutex_);
  if (!queued.can_be_captured() || !held_.empty()) refuse_in_capture();
  queued.run({card_, stream_, graph}, host_);
  note_issued(QueuedCommand(runtime::Retain{}, card_), nullptr);
}

std::optional<SharedEvent> Queue::event_after(SequenceNumber seqno) const {
  const std::scoped_lock lock(mutex_);
  if (seqno > finished_ + issued_.size()) return std::nullopt;
  return seqno <= finished_ ? nullptr : issued_[seqno - finished_ - 1].end;
}

std::optional<SharedEvent> Queue::event_at(const runtime::SyncPoint& point) {
  const auto* other = dynamic_cast<const Queue*>(point.queue.get());
  return other != nullptr ? other->event_after(point.seqno) : std::nullopt;
}

SharedEvent Queue::issue(QueuedCommand& queued) {
  if (const auto* after = std::get_if<Dependency>(&queued.command())) {
    const std::optional<SharedEvent> event = event_at(after->point);
    if (!event) {
      after->point.queue->wait(after->point.seqno, WaitMode::until_done);
      if (shows_order_after(after->point)) show_order_after(after->point);
    }
    if (event && *event) driver().cuStreamWaitEvent(stream_, event->get(), 0);
  }
  if (queued.needs_host()) {
    const RelaxedCaptureMode relaxed_capture;
    driver().cuStreamSynchronize(stream_);
  }
  queued.run({card_, stream_}, host_);
  return events_.record(stream_, std::holds_alternative<runtime::Timestamp>(queued.command()));
}

// Points an event of the drop-in's at the software queue, and has our stream wait for it.
void Queue::show_order_after(const runtime::SyncPoint& software) {
  const runtime::Lock lock;
  const SharedEvent handle = events_.record(stream_, false);
  const auto event = runtime::vendor_events().find(plan::address_of(handle.get()));
  if (!event) return;
  event->point = software;
  driver().cuStreamWaitEvent(stream_, handle.get(), 0);
}

std::optional<runtime::SyncPoint> Queue::point_in_drop_in(SequenceNumber seqno) const {
  const std::optional<SharedEvent> handle = event_after(seqno);
  if (!handle || !*handle) return std::nullopt;
  const auto event = runtime::vendor_events().find(plan::address_of(handle->get()));
  return event ? std::optional(event->point) : std::nullopt;
}

void Queue::help() {
  is_helper = true;
  std::unique_lock lock(mutex_);
  while (!held_.empty()) {
    QueuedCommand& queued = held_.front();
    lock.unlock();
    SharedEvent end;
    try {
      const InContext in_context(card_.context);
      std::optional<FreesPostponed> no_frees;
      if (queued.stalls_device()) no_frees.emplace();
      end = issue(queued);
      if (no_frees) no_frees->extend_until(card_.context, end);
    } catch (...) {
      fail(std::current_exception());
    }
    lock.lock();
    note_issued(std::move(queued), std::move(end));
    held_.pop_front();
    one_issued_.notify_all();
  }
}

bool Queue::has_finished(const Issued& issued) const try {
  const runtime::Command& command = issued.queued.command();
  if (issued.end) {
    const InContext in_context(card_.context);
    const RelaxedCaptureMode relaxed_capture;
    if (!has_happened(issued.end.get())) return false;
    if (const auto* stamp = std::get_if<runtime::Timestamp>(&command)) {
      *stamp->time = events_.time_of(issued.end);
    }
  }
  if (const auto* after = std::get_if<Dependency>(&command);
      after != nullptr && after->takes_failure) {
    fail(after->point.queue->take_failure());
  }
  issued.queued.note_finished(stream_);
  return true;
} catch (const Error&) {
  fail(std::current_exception());
  return true;
}

void Queue::retire() const {
  std::vector<Issued> finished;  // dropped after the mutex, since that may free memory and queues
  {
    const std::scoped_lock lock(mutex_);
    while (!issued_.empty() && has_finished(issued_.front())) {
      driver_commands_ -= issued_.front().queued.driver_commands();
      finished.push_back(std::move(issued_.front()));
      issued_.pop_front();
      ++finished_;
    }
  }
  // Nobody else polls the queues of a graph's branches, so their commands would never retire.
  for (const Issued& issued : finished) {
    const auto* after = std::get_if<Dependency>(&issued.queued.command());
    if (after != nullptr && after->takes_failure) {
      static_cast<void>(after->point.queue->reached(after->point.seqno));
    }
  }
}

bool Queue::reached(SequenceNumber seqno) const {
  if (seqno > finished_) retire();
  return seqno <= finished_;
}

void Queue::wait(SequenceNumber seqno, WaitMode mode) {
  using Clock = std::chrono::steady_clock;
  Clock::time_point moved = Clock::now();
  for (SequenceNumber seen = finished_; !reached(seqno);) {
    if (mode == WaitMode::until_stalled) {
      if (std::exchange(seen, finished_) != seen) moved = Clock::now();
      if (Clock::now() - moved > stall) return;
      std::this_thread::sleep_for(std::chrono::microseconds(50));
    } else if (const std::optional<SharedEvent> event = event_after(seqno); !event) {
      std::unique_lock lock(mutex_);
      one_issued_.wait(lock, [&] { return finished_ + issued_.size() >= seqno; });
    } else if (*event) {
      // If this fails, so will the query that retires the command.
      const RelaxedCaptureMode relaxed_capture;
      driver().cuEventSynchronize.attempt(event->get());
    }
  }
}

void Queue::fail(std::exception_ptr failure) const {
  const std::scoped_lock lock(failure_mutex_);
  if (!failure_) failure_ = std::move(failure);
}

bool Queue::failed() const {
  const std::scoped_lock lock(failure_mutex_);
  return failure_ != nullptr;
}

std::exception_ptr Queue::take_failure() {
  const std::scoped_lock lock(failure_mutex_);
  return std::exchange(failure_, nullptr);
}

}  // namespace pitchwise::gpu
