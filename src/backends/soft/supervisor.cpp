#include "backends/soft/supervisor.hpp"

namespace pitchwise::soft {

void Supervisor::adopt(const SchedulePolicy& policy) {
  dispatcher_.held.set_schedule(policy.schedule);
  dispatcher_.supervised = policy.schedule != Schedule::eager || policy.hang_timeout.count() > 0;
  stalls.timeout = policy.hang_timeout;
  random_.seed(policy.seed);
  allow_all();
}

// A host may poll memory for the effect of any command, so none is held for ever.
Clock::duration Supervisor::longest_hold() const {
  return stalls.timeout.count() > 0 ? stalls.timeout / 2 : std::chrono::seconds(5);
}

void Supervisor::allow_all() {
  for (const auto& queue : dispatcher_.held.all()) dispatcher_.allow(*queue, queue->last_pushed);
  dispatcher_.wake_worker_if_ready();
}

// For when allowed work is blocked on a value, a kernel or a host function. Value writes are the
// likeliest to help.
void Supervisor::allow_writes_or_all() {
  bool any_write = false;
  for (const auto& queue : dispatcher_.held.all()) {
    if (queue->reached(queue->last_write)) continue;
    dispatcher_.allow(*queue, queue->last_write);
    any_write = true;
  }
  any_write ? dispatcher_.wake_worker_if_ready() : allow_all();
}

bool Supervisor::release_for_host(Queue& queue, SequenceNumber seqno) {
  const bool at_random = dispatcher_.held.schedule() == Schedule::random;
  if (!at_random) dispatcher_.allow(queue, seqno);
  if (dispatcher_.held.empty() || !is_quiet(dispatcher_)) return false;
  if (!at_random) {
    allow_writes_or_all();
    return true;
  }
  // The order in which queues came to be held is not repeatable.
  auto held = dispatcher_.held.all();
  std::ranges::sort(held, {},
                    [](const auto& each) { return std::pair(each->tag.owner, each->tag.number); });
  Queue& chosen = *held[random_() % held.size()];
  dispatcher_.allow(chosen, chosen.done + 1);
  dispatcher_.wake_worker_if_ready();
  return true;
}

Clock::time_point Supervisor::release_overdue(Clock::time_point now) {
  HeldQueues& held = dispatcher_.held;
  const Clock::time_point next = held.expire(
      now, [&](Queue& queue, SequenceNumber seqno) { dispatcher_.allow(queue, seqno); });
  if (held.empty() || held.schedule() == Schedule::cautious) return next;

  const bool overdue = std::ranges::any_of(
      held.all(), [&](const auto& queue) { return now - queue->blocked_since >= longest_hold(); });
  const bool blocked = dispatcher_.value_waits.any_allowed();
  if (overdue) allow_all();
  if (blocked && is_quiet(dispatcher_)) allow_writes_or_all();
  return std::min(next, now + brief_call);
}

// Calls `release` again and again, until the device is quiet or has long made no progress.
void Supervisor::run_until_quiet(Guard& guard, base::FunctionRef<> release) {
  for (StallDetector::LastProgress last;;
       dispatcher_.progress.wait_for(guard, timed_wait_interval)) {
    release();
    dispatcher_.wake_worker_if_ready();
    const std::uint64_t finished = dispatcher_.commands_finished;
    if (last.commands != finished) last = {finished, Clock::now()};
    if (is_quiet(dispatcher_) || Clock::now() - last.since >= longest_hold()) return;
  }
}

void Supervisor::settle(Guard& guard) {
  run_until_quiet(guard, [&] { allow_all(); });
}

bool Supervisor::run_ahead(Guard& guard) {
  StallDetector::LastProgress last;
  for (std::chrono::microseconds pause{10}; !dispatcher_.exiting;) {
    for (const auto& queue : dispatcher_.held.all()) {
      if (!host_can_see(queue->next())) dispatcher_.allow(*queue, queue->done + 1);
    }
    if (dispatcher_.run_any_on_host(guard)) continue;
    dispatcher_.wake_worker_if_ready();
    // A kernel that has only just polled may be waiting for its own blocks. One that has run for
    // long may be counting while it waits for this host.
    const Clock::time_point now = Clock::now();
    bool any_overdue = false;
    const std::size_t stuck = dispatcher_.kernels.count_if([&](Queue& queue) {
      const Clock::duration age = now - queue.blocked_since;
      if (RunningKernels::is_polling(queue, now)) return age >= brief_call;
      any_overdue |= age >= longest_hold();
      return age >= longest_hold();
    });
    const auto& [on_workers, on_hosts, calling, last_call] = dispatcher_.activity();
    const bool can_start = dispatcher_.any_ready() && stuck < RunningKernels::limit;
    if (on_workers + on_hosts == stuck && !can_start) return !any_overdue;

    const std::uint64_t finished = dispatcher_.commands_finished;
    if (last.commands != finished) last = {finished, now};
    if (now - last.since >= longest_hold()) return false;
    dispatcher_.progress.wait_for(guard, pause);
    pause = std::min<std::chrono::microseconds>(2 * pause, timed_wait_interval);
  }
  return true;
}

void Supervisor::finish_for_exit(Guard& guard) {
  dispatcher_.held.drop_deadlines();
  const auto is_call = [](const runtime::Command& command) {
    return std::holds_alternative<runtime::HostCall>(command);
  };
  run_until_quiet(guard, [&] {
    for (const auto& queue : dispatcher_.held.all()) {
      const auto rest = std::span(queue->batch).subspan(queue->position);
      const auto before_call = std::ranges::find_if(rest, is_call) - rest.begin();
      dispatcher_.allow(*queue, queue->done + static_cast<SequenceNumber>(before_call));
    }
  });
}

}  // namespace pitchwise::soft
