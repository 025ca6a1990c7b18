#include "backends/soft/scheduler.hpp"

#include <unistd.h>

#include <cstdlib>

#include "base/pages.hpp"
#include "runtime/lock.hpp"

namespace pitchwise::soft {
namespace {

using runtime::WaitMode;

// Never destroyed, since their threads outlive main(). The second keeps a leak checker quiet.
Scheduler* current = nullptr;
Scheduler* volatile parents = nullptr;

constinit SchedulePolicy wanted_policy;

// Follows queues that are parked on others to one that is not, and tells how far that must get.
std::pair<Queue*, SequenceNumber> first_obstacle(Queue& queue, SequenceNumber seqno) {
  Queue* obstacle = &queue;
  while (obstacle->state == Queue::State::on_queue) {
    const runtime::SyncPoint& point = std::get<runtime::Dependency>(obstacle->next()).point;
    obstacle = &queue_of(point);
    seqno = point.seqno;
  }
  return {obstacle, seqno};
}

Scheduler* started_scheduler() {
  const runtime::Lock lock;
  return current;
}

}  // namespace

void set_policy(const SchedulePolicy& policy) {
  wanted_policy = policy;
  if (current != nullptr) current->adopt(policy);
}

bool has_hang_timeout() { return wanted_policy.hang_timeout.count() > 0; }

void settle() {
  if (Scheduler* scheduler = started_scheduler()) scheduler->settle();
}

bool run_ahead() {
  Scheduler* scheduler = started_scheduler();
  return scheduler == nullptr || scheduler->run_ahead();
}

Scheduler& Scheduler::instance() {
  hook_exit();
  if (current == nullptr) {
    current = new Scheduler;
    current->adopt(wanted_policy);
    // For exit() on another thread than the main one.
    [[maybe_unused]] static const int registered = std::atexit(stop_at_exit);
  }
  return *current;
}

// The main thread's thread-local objects are destroyed before any static one, whereas atexit()
// comes only before those that were made earlier.
void Scheduler::hook_exit() {
  struct Hook {
    ~Hook() { stop_at_exit(); }
  };
  if (gettid() != getpid()) return;
  static thread_local const Hook hook;
}

void Scheduler::stop_at_exit() {
  if (current == nullptr) return;
  Guard guard(current->dispatcher_.mutex);
  if (current->dispatcher_.exiting) return;
  if (current->dispatcher_.supervised) current->supervisor_.finish_for_exit(guard);
  current->shutdown_.begin(guard);
}

void Scheduler::disown() {
  if (current == nullptr) return;
  current->inherited_ = true;
  parents = std::exchange(current, nullptr);
}

Scheduler::Scheduler() {
  cpu::start_thread("pitchwise-watch", [this] { watch(); });
}

void Scheduler::watch() {
  for (Guard guard(dispatcher_.mutex);;) {
    const Clock::time_point now = Clock::now();
    dispatcher_.poll_values(now);
    const Clock::time_point next_release = supervisor_.release_overdue(now);
    WatchTimer::Poll poll = dispatcher_.start_waiting_work(now);
    poll.deadline = std::min(poll.deadline, next_release);
    dispatcher_.watch_timer.sleep_after(poll, dispatcher_.paused, guard);
  }
}

void Scheduler::adopt(const SchedulePolicy& policy) {
  const Guard guard(dispatcher_.mutex);
  supervisor_.adopt(policy);
}

void Scheduler::settle() {
  Guard guard(dispatcher_.mutex);
  supervisor_.settle(guard);
}

bool Scheduler::run_ahead() {
  Guard guard(dispatcher_.mutex);
  return supervisor_.run_ahead(guard);
}

void Scheduler::push(Queue& queue, runtime::Command&& command) {
  const Guard guard(dispatcher_.mutex);
  dispatcher_.push(queue, std::move(command));
}

std::exception_ptr Scheduler::take_failure(Queue& queue) {
  const Guard guard(dispatcher_.mutex);
  queue.has_failure = false;
  return std::exchange(queue.failure, nullptr);
}

void Scheduler::note_polled(Queue& queue) {
  Guard guard(dispatcher_.mutex);
  dispatcher_.poll_value_of(*first_obstacle(queue, 0).first);
  if (dispatcher_.supervised) {
    supervisor_.release_for_host(queue, queue.last_pushed);
    supervisor_.stalls.check_query(queue, guard);
  }
  dispatcher_.ensure_worker_if_ready();
  if (!dispatcher_.exiting) return;
  shutdown_.resume();
  dispatcher_.progress.wait_for(guard, timed_wait_interval);
  shutdown_.pause(guard);
}

void Scheduler::wait(Queue& queue, SequenceNumber seqno, WaitMode mode) {
  Guard guard(dispatcher_.mutex);
  bool resumed = false;
  try {
    wait_for(queue, seqno, mode, resumed, guard);
  } catch (const Error&) {
    if (resumed) shutdown_.pause(guard);
    throw;
  }
  if (resumed) shutdown_.pause(guard);
}

void Scheduler::wait_for(Queue& queue, SequenceNumber seqno, WaitMode mode, bool& resumed,
                         Guard& guard) {
  StallDetector::LastProgress progress;
  while (!queue.reached(seqno)) {
    const bool supervised = dispatcher_.supervised;
    if (supervised) {
      dispatcher_.poll_value_of(*first_obstacle(queue, seqno).first);
      if (supervisor_.release_for_host(queue, seqno)) continue;
      supervisor_.stalls.check(queue, progress, guard);
    }
    const auto [first, until] = first_obstacle(queue, seqno);
    const std::shared_ptr<Queue> obstacle = first->shared_from_this();
    dispatcher_.poll_value_of(*obstacle);
    // A host that runs a kernel could not time it out, nor release what it polls for.
    // And LLVM needs much of its stack to compile one.
    constexpr std::size_t stack_for_kernels = std::size_t{512} << 10;
    const bool with_kernels =
        waits_out_kernels(mode) && !supervised && base::stack_room() >= stack_for_kernels;
    if (obstacle->state == Queue::State::ready && (with_kernels || !is_kernel(obstacle->next()))) {
      dispatcher_.run_on_host(*obstacle, until, with_kernels, guard);
      continue;
    }
    if (dispatcher_.exiting && obstacle->state != Queue::State::running &&
        !std::exchange(resumed, true)) {
      shutdown_.resume();
    }
    dispatcher_.wake_worker_if_ready();
    if (gives_up(*obstacle, mode)) break;
    dispatcher_.sleep(queue, seqno, mode != WaitMode::until_done || supervised, guard);
  }
}

// In the other cases this host may be the one that a kernel is polling for, or all that delays the
// exit.
bool Scheduler::waits_out_kernels(WaitMode mode) const {
  return mode == WaitMode::until_done || (mode == WaitMode::unless_blocked && !dispatcher_.exiting);
}

bool Scheduler::gives_up(const Queue& obstacle, WaitMode mode) {
  using State = Queue::State;
  const auto has_stalled = [&] {
    return Clock::now() - obstacle.blocked_since >= std::chrono::milliseconds(10);
  };
  if (obstacle.kernel_context != nullptr) return !waits_out_kernels(mode) && has_stalled();
  if (mode == WaitMode::until_done || obstacle.state == State::running) return false;
  if (obstacle.state == State::held) return false;
  // It is at a kernel, for a worker to take; unless kernels have taken all that there can be.
  if (obstacle.state == State::ready) return dispatcher_.kernels.count() >= RunningKernels::limit;
  const auto& [on_workers, on_hosts, calling, last_call] = dispatcher_.activity();
  const bool is_stuck =
      obstacle.state == State::on_value && on_workers + on_hosts == 0 && !dispatcher_.any_ready();
  if (is_stuck && calling == 0) return true;
  if (mode == WaitMode::until_stalled) return has_stalled();
  // Whether a host function will go on to write the value cannot be known, so it is given time.
  return is_stuck && Clock::now() - last_call >= std::chrono::milliseconds(500);
}

}  // namespace pitchwise::soft
