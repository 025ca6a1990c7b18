#include "backends/soft/queue.hpp"

#include "backends/soft/scheduler.hpp"
#include "runtime/observer.hpp"
#include "runtime/status.hpp"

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
  const bool is_reached = point.queue->reached(point.seqno);
  if (&point.queue->backend == &backend) {
    if (!is_reached || runtime::observed()) submit(runtime::Dependency{point}, submission);
    return;
  }
  if (is_reached) return;
  // Another back end's queue can only be waited for, and that takes a thread.
  const auto wait = [point] { point.queue->wait(point.seqno, runtime::WaitMode::until_done); };
  submit(runtime::HostCall{std::make_shared<std::function<void()>>(wait), runtime::Api::native},
         submission);
  if (!runtime::observed()) return;
  // If that back end runs on a drop-in, the checker sees its work, and the host's wait for it. It
  // orders what comes after a value wait on host memory behind all that the host has waited for.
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
