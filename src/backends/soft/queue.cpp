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

void Queue::push(runtime::Command&& command) {
  if (scheduler_.is_inherited()) refuse_inherited();
  const auto* after = std::get_if<runtime::After>(&command);
  if (after != nullptr && static_cast<Queue&>(*after->point.queue).scheduler_.is_inherited()) {
    refuse_inherited();
  }
  runtime::notify(&runtime::Observer::submitted, *this, last() + 1, command);
  scheduler_.push(*this, std::move(command));
}

void Queue::hasten() {
  if (scheduler_.is_inherited()) refuse_inherited();
  scheduler_.hasten(*this);
}

void Queue::wait(runtime::Ticket ticket, runtime::Patience patience) {
  if (!scheduler_.is_inherited()) return scheduler_.wait(*this, ticket, patience);
  if (patience == runtime::Patience::unlimited) refuse_inherited();
}

std::exception_ptr Queue::take_failure() {
  return scheduler_.is_inherited() ? nullptr : scheduler_.take_failure(*this);
}

}  // namespace pitchwise::soft
