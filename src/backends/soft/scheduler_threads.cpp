// The scheduler's threads, and their life through exit and fork.
#include <unistd.h>

#include <cstdlib>

#include "backends/soft/scheduler.hpp"
#include "cpu/threads.hpp"
#include "ptx/program.hpp"
#include "runtime/lock.hpp"

namespace pitchwise::soft {
namespace {

using std::chrono::microseconds;
using std::chrono::milliseconds;

// One copy can use all cores, so more workers would only serve fairness.
constexpr std::size_t most_workers = 8;
constexpr std::size_t most_callers = 64;

// While submissions keep coming, the watcher looks for ready queues: less often while it finds
// none, since each look takes a core from some copy.
constexpr microseconds shortest_queue_period{250};
constexpr microseconds longest_queue_period{2000};
constexpr milliseconds submissions_over{5};
// Time for a host to end a burst of submissions and wait, which spares two handovers.
constexpr microseconds grace{100};
// A plain store tells nobody, so values are polled: often at first, and less as nothing happens.
constexpr microseconds shortest_value_period{20};
constexpr microseconds longest_value_period{5000};
// Reading a value takes a hundredth of this, so polling stays under a hundredth of a core.
constexpr microseconds period_for_each_value{12};
// Kernels may keep all workers from other queues for so long.
constexpr milliseconds longest_turn{2};
// At exit, kernels get time to finish, and then to stop polling.
constexpr milliseconds time_to_finish{100};
constexpr milliseconds time_to_stop{2000};

// Never destroyed, since their threads outlive main(). The second keeps a leak checker quiet.
Scheduler* current = nullptr;
Scheduler* volatile parents = nullptr;

constinit Supervision wanted_supervision;

}  // namespace

void supervise(const Supervision& supervision) {
  wanted_supervision = supervision;
  if (current != nullptr) current->adopt(supervision);
}

void settle() {
  Scheduler* const started = [] {
    const runtime::Lock lock;
    return current;
  }();
  if (started != nullptr) started->settle();
}

Scheduler& Scheduler::instance() {
  hook_exit();
  if (current == nullptr) {
    current = new Scheduler;
    current->adopt(wanted_supervision);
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

void Scheduler::disown() {
  if (current == nullptr) return;
  current->inherited_ = true;
  parents = std::exchange(current, nullptr);
}

Scheduler::Scheduler()
    : workers_{"pitchwise-work", std::clamp<std::size_t>(cpu::thread_count(), 2, most_workers)},
      callers_{"pitchwise-call", most_callers} {
  cpu::start_thread("pitchwise-watch", [this] { watch(); });
}

void Scheduler::rouse(Crew& crew) {
  if (crew.idle > 0) {
    --crew.idle;
    ++crew.wakeups;
    crew.wake.notify_one();
  } else if (crew.threads < crew.limit) {
    try {
      cpu::start_thread(crew.name, [this, &crew] { serve(crew); });
      ++crew.threads;
    } catch (const std::system_error&) {
      watcher_wake_.notify_one();  // it tries again while jobs are waiting
    }
  } else if (!in_kernels_.empty() && !watching_queues_) {
    watcher_wake_.notify_one();  // for relieve_workers()
  }
}

std::size_t Scheduler::workers_in_kernels() const {
  return static_cast<std::size_t>(std::ranges::count(in_kernels_, false, &Queue::run_by_host_));
}

// For when a queue is ready. It may be what the kernels are polling for.
void Scheduler::relieve_workers(Clock::time_point now) {
  if (now - last_turn_ >= longest_turn && workers_in_kernels() >= workers_.limit) {
    workers_.limit = std::min(workers_.limit + 1, most_kernels);
  }
}

void Scheduler::serve(Crew& crew) {
  const bool calls = &crew == &callers_;
  Guard guard(mutex_);
  while (true) {
    if (paused_ || (calls ? crew.jobs.empty() : !has_ready_queue())) {
      ++crew.idle;
      crew.wake.wait(guard, [&] { return crew.wakeups > 0; });
      --crew.wakeups;
      continue;
    }
    const std::shared_ptr<Queue> queue = std::move(crew.jobs.front());
    crew.jobs.pop_front();
    if (calls) {
      call(*queue, guard);
      continue;
    }
    queue->listed_as_ready_ = false;
    last_turn_ = Clock::now();
    if (has_ready_queue()) rouse(crew);
    run(*queue, guard);
  }
}

Scheduler::Clock::duration Scheduler::value_period(Clock::duration since_parking) const {
  const auto wanted =
      std::clamp<Clock::duration>(since_parking / 8, shortest_value_period, longest_value_period);
  return std::max<Clock::duration>(wanted, period_for_each_value * on_values_.size());
}

void Scheduler::watch() {
  constexpr auto never = Clock::time_point::max();
  Clock::time_point last_submission;
  Clock::time_point last_parking;
  Clock::time_point last_poll;
  microseconds queue_period = shortest_queue_period;
  Guard guard(mutex_);
  while (true) {
    if (hurried_) watcher_wake_.wait_for(guard, grace);
    hurried_ = false;
    watcher_wake_.wait(guard, [&] { return !paused_; });
    const Clock::time_point now = Clock::now();
    if (std::exchange(submitted_, false)) last_submission = now;
    if (std::exchange(parked_, false)) last_parking = now;
    const Clock::duration period = value_period(now - last_parking);
    if (now >= last_poll + period) {
      release_values(0, std::numeric_limits<plan::Address>::max());
      last_poll = now;
    }

    const Clock::time_point next_release = release_overdue(now);
    const bool work_waits = has_ready_queue();
    // Only if the system had no thread to give.
    const bool calls_wait = !callers_.jobs.empty() && callers_.threads == 0;
    if (work_waits) {
      relieve_workers(now);
      rouse(workers_);
    }
    if (calls_wait) rouse(callers_);
    watching_queues_ = now - last_submission < submissions_over;
    queue_period = work_waits || !watching_queues_
                       ? shortest_queue_period
                       : std::min(2 * queue_period, longest_queue_period);

    Clock::time_point next = work_waits || calls_wait ? now + longest_queue_period : never;
    if (watching_queues_) next = now + queue_period;
    if (!on_values_.empty()) next = std::min(next, last_poll + period);
    next = std::min(next, next_release);
    watching_values_ = !on_values_.empty() && period <= value_period(shortest_queue_period);
    next == never ? watcher_wake_.wait(guard) : void(watcher_wake_.wait_until(guard, next));
  }
}

// Static destructors are about to free memory and unload code that queued work may use.
void Scheduler::stop_at_exit() {
  if (current == nullptr) return;
  Guard guard(current->mutex_);
  if (current->exiting_) return;
  if (current->supervised_) current->finish_for_exit(guard);
  if (std::exchange(current->exiting_, true)) return;
  ++current->resumers_;
  current->pause(guard);
}

// Undoes one resume(). The last stops our threads, and waits for the commands that they are at.
void Scheduler::pause(Guard& guard) {
  if (--resumers_ > 0) return;
  paused_ = true;
  progress_.notify_all();
  const auto stopped = [&] {
    return working_ == (kernels_forsaken_ ? workers_in_kernels() : 0) || !paused_;
  };
  if (progress_.wait_for(guard, time_to_finish, stopped)) return;
  for (Queue* queue : in_kernels_) {
    if (!queue->run_by_host_) queue->kernel_.abandon = true;
  }
  if (progress_.wait_for(guard, time_to_stop, stopped)) return;
  kernels_forsaken_ = true;
  ptx::retire_compiler();
  // A worker that enters a kernel tells nobody.
  while (!progress_.wait_for(guard, time_to_finish, stopped)) {
  }
}

// For a host that waits during exit, and cannot run by itself all that it waits for.
void Scheduler::resume() {
  if (resumers_++ > 0) return;
  paused_ = false;
  progress_.notify_all();
  for (std::size_t job = 0; job < callers_.jobs.size(); ++job) rouse(callers_);
  if (has_ready_queue()) rouse(workers_);
  watcher_wake_.notify_one();
}

}  // namespace pitchwise::soft
