#include "backends/soft/queue.hpp"

#include "backends/soft/scheduler.hpp"
#include "runtime/lock.hpp"
#include "runtime/observer.hpp"
#include "runtime/status.hpp"
#include "runtime/waiting.hpp"

namespace pitchwise::soft {
namespace {

[[noreturn]] void refuse_inherited() {
  runtime::refuse(runtime::Status::not_initialized,
                  "this stream and its work belong to the process from which this one was forked");
}

}  // namespace

void Queue::push(runtime::Command&& command, const runtime::Submission& submission) {
  if (scheduler_.is_inherited()) refuse_inherited();
  const auto* dependency = std::get_if<runtime::Dependency>(&command);
  if (dependency != nullptr && queue_of(dependency->point).scheduler_.is_inherited()) {
    refuse_inherited();
  }
  runtime::notify(&runtime::Observer::submitted, *this, last() + 1, command, submission);
  scheduler_.push(*this, std::move(command));
}

void Queue::follow(const runtime::SyncPoint& point, const runtime::Submission& submission) {
  if (&point.queue->backend == &backend) {
    if (runtime::observed() || !runtime::reached(point)) {
      submit(runtime::Dependency{point}, submission);
    }
    return;
  }
  // The checker sees a GPU's work if a drop-in runs it, and must then see this order too.
  const bool shows_order = runtime::observed() && runtime::is_drop_in_loaded();
  if (const auto below = shows_order ? point.queue->point_in_drop_in(point.seqno) : std::nullopt) {
    return runtime::follow(*this, *below, submission);
  }
  if (runtime::reached(point)) return;
  // Another back end's queue can only be waited for, and that takes a thread.
  const auto wait = [point] { point.queue->wait(point.seqno, runtime::WaitMode::until_done); };
  submit(runtime::HostCall{std::make_shared<std::function<void()>>(wait), runtime::Api::native},
         submission);
  if (!shows_order) return;
  // The GPU's work has not reached the drop-in yet. A dummy wait on host memory has the checker
  // order our later work after all that the host has waited for by then, which includes that work.
  static constinit std::uint32_t zero = 0;
  submit(
      runtime::WaitValue{
          {plan::address_of(&zero), sizeof(zero), nullptr}, runtime::WaitValue::Until::equal, 0},
      submission);
}

void Queue::stamp(const std::shared_ptr<runtime::Timestamp::Time>& time,
                  const runtime::Submission& submission) {
  if (!reached(last())) submit(runtime::Timestamp{time}, submission);
}

void* Queue::share() { base::fail(ErrorCode::not_supported, "the stream is not a GPU's"); }

void Queue::note_polled() {
  if (scheduler_.is_inherited()) refuse_inherited();
  scheduler_.note_polled(*this);
}

void Queue::wait(SequenceNumber seqno, runtime::WaitMode mode) {
  if (!scheduler_.is_inherited()) return scheduler_.wait(*this, seqno, mode);
  if (mode == runtime::WaitMode::until_done) refuse_inherited();
}

std::exception_ptr Queue::take_failure() {
  return scheduler_.is_inherited() ? nullptr : scheduler_.take_failure(*this);
}

}  // namespace pitchwise::soft
