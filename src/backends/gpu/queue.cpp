#include "backends/gpu/queue.hpp"

#include <thread>

namespace pitchwise::gpu {
namespace {

using runtime::After;
using runtime::Patience;
using runtime::Ticket;

// The driver blocks a thread that is about a thousand commands ahead of a stream. That must be the
// helper, since a caller holds the runtime's lock.
constexpr std::size_t most_issued = 256;
// From so many on, submitting looks for finished commands, whose memory can then go.
constexpr std::size_t worth_retiring = 16;
// Work that has not moved for so long counts as stalled.
constexpr auto stall = std::chrono::milliseconds(10);

constinit thread_local bool is_helper = false;

}  // namespace

Queue::Queue(Card& card, Events& events, Host host, std::optional<StreamHandle> adopted)
    : card_(card), events_(events), host_(host), owns_stream_(!adopted), shared_(!owns_stream_) {
  const InContext in_context(card.context);
  stream_ = adopted ? *adopted : make_stream();
  ContextHandle context = nullptr;
  driver().cuStreamGetCtx(stream_, &context);
  constexpr Address per_thread = 2;
  if (context != card.context || plan::address_of(stream_) == per_thread) {
    base::fail(ErrorCode::invalid_value, "the stream ({:#x}) is of {}", plan::address_of(stream_),
               context != card.context ? "another context" : "one thread, and a Stream is for any");
  }
}

Queue::~Queue() {
  if (owns_stream_) driver().cuStreamDestroy.attempt(stream_);
}

StreamHandle Queue::share() {
  shared_ = true;
  return stream_;
}

void Queue::flush() {
  if (!shared_ || is_helper) return;
  std::unique_lock lock(mutex_);
  const Ticket last = finished_ + issued_.size() + held_.size();
  one_issued_.wait(lock, [&] { return finished_ + issued_.size() >= last; });
}

void Queue::push(runtime::Command&& command) {
  const InContext in_context(card_.context);
  if (shared_ && capture_of(stream_) != nullptr) {
    base::fail(ErrorCode::invalid_state,
               "the driver is capturing the stream; only the calls of <pitchwise/cuda.h> can join");
  }
  Step step(std::move(command), card_);
  if (last() - finished_ >= worth_retiring) retire();
  const auto* after = std::get_if<After>(&step.command());
  const bool must_wait = step.needs_host() || (after != nullptr && !event_at(after->point));

  std::unique_lock lock(mutex_);
  if (must_wait || !held_.empty() || issued_.size() >= most_issued) {
    if (held_.empty()) std::thread([self = shared_from_this()] { self->help(); }).detach();
    held_.push_back(std::move(step));
    return;
  }
  lock.unlock();  // there is no helper, and the runtime's lock keeps other callers out
  SharedEvent end = issue(step);
  lock.lock();
  issued_.push_back({std::move(step), std::move(end)});
}

std::optional<SharedEvent> Queue::event_after(Ticket ticket) const {
  const std::scoped_lock lock(mutex_);
  if (ticket > finished_ + issued_.size()) return std::nullopt;
  return ticket <= finished_ ? nullptr : issued_[ticket - finished_ - 1].end;
}

std::optional<SharedEvent> Queue::event_at(const runtime::Point& point) {
  if (!point.queue->on_gpu()) return std::nullopt;
  return static_cast<const Queue&>(*point.queue).event_after(point.ticket);
}

SharedEvent Queue::issue(Step& step) {
  if (const auto* after = std::get_if<After>(&step.command())) {
    const std::optional<SharedEvent> event = event_at(after->point);
    if (!event) after->point.queue->wait(after->point.ticket, Patience::unlimited);
    if (event && *event) driver().cuStreamWaitEvent(stream_, event->get(), 0);
  }
  if (step.needs_host()) {
    const BesideCaptures beside_captures;
    driver().cuStreamSynchronize(stream_);
  }
  step.run({card_, stream_}, host_);
  return events_.record(stream_, std::holds_alternative<runtime::Stamp>(step.command()));
}

void Queue::help() {
  is_helper = true;
  std::unique_lock lock(mutex_);
  while (!held_.empty()) {
    Step& step = held_.front();
    lock.unlock();
    SharedEvent end;
    try {
      const InContext in_context(card_.context);
      end = issue(step);
    } catch (...) {
      fail(std::current_exception());
    }
    lock.lock();
    // Others may wait for this event in place of all that came before.
    if (!end && !issued_.empty()) end = issued_.back().end;
    issued_.push_back({std::move(step), std::move(end)});
    held_.pop_front();
    one_issued_.notify_all();
  }
}

bool Queue::has_finished(const Issued& issued) const try {
  const runtime::Command& command = issued.step.command();
  if (issued.end) {
    const InContext in_context(card_.context);
    const BesideCaptures beside_captures;
    if (!has_happened(issued.end.get())) return false;
    if (const auto* stamp = std::get_if<runtime::Stamp>(&command)) {
      *stamp->time = events_.time_of(issued.end);
    }
  }
  if (const auto* after = std::get_if<After>(&command); after != nullptr && after->takes_failure) {
    fail(after->point.queue->take_failure());
  }
  issued.step.note_finished(stream_);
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
      finished.push_back(std::move(issued_.front()));
      issued_.pop_front();
      ++finished_;
    }
  }
  // Nobody else asks the queues of a graph's branches.
  for (const Issued& issued : finished) {
    const auto* after = std::get_if<After>(&issued.step.command());
    if (after != nullptr && after->takes_failure) {
      static_cast<void>(after->point.queue->reached(after->point.ticket));
    }
  }
}

bool Queue::reached(Ticket ticket) const {
  if (ticket > finished_) retire();
  return ticket <= finished_;
}

void Queue::wait(Ticket ticket, Patience patience) {
  using Clock = std::chrono::steady_clock;
  Clock::time_point moved = Clock::now();
  for (Ticket seen = finished_; !reached(ticket);) {
    if (patience == Patience::while_moving) {
      if (std::exchange(seen, finished_) != seen) moved = Clock::now();
      if (Clock::now() - moved > stall) return;
      std::this_thread::sleep_for(std::chrono::microseconds(50));
    } else if (const std::optional<SharedEvent> event = event_after(ticket); !event) {
      std::unique_lock lock(mutex_);
      one_issued_.wait(lock, [&] { return finished_ + issued_.size() >= ticket; });
    } else if (*event) {
      // If this fails, so will the query that retires the command.
      const BesideCaptures beside_captures;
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
