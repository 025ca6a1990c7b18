// The scheduler's threads, and their life through exit and fork.
#include <cstdlib>

#include "backends/soft/scheduler.hpp"
#include "cpu/threads.hpp"

namespace pitchwise::soft {
namespace {

using std::chrono::microseconds;
using std::chrono::milliseconds;

// One copy can use all cores, so more workers would only serve fairness.
constexpr std::size_t most_workers = 8;
constexpr std::size_t most_callers = 64;

// While submissions keep coming, the watcher looks for ready queues this often.
constexpr microseconds queue_period{500};
constexpr milliseconds submissions_over{5};
// A plain store tells nobody, so values are polled: often at first, and less as nothing happens.
constexpr microseconds shortest_value_period{20};
constexpr microseconds longest_value_period{4000};

// Never destroyed, since their threads outlive main(). The second keeps a leak checker quiet.
Scheduler* current = nullptr;
Scheduler* volatile parents = nullptr;

}  // namespace

Scheduler& Scheduler::instance() {
  if (current == nullptr) {
    current = new Scheduler;
    [[maybe_unused]] static const int registered = std::atexit([] {
      if (current != nullptr) current->pause();
    });
  }
  return *current;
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
  }
}

void Scheduler::rouse_for_waiting_jobs() {
  if (has_ready_queue()) rouse(workers_);
  if (!callers_.jobs.empty() && callers_.wakeups == 0 && callers_.threads == 0) rouse(callers_);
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
    if (has_ready_queue()) rouse(crew);
    run(*queue, Queue::never, guard);
  }
}

void Scheduler::watch() {
  Clock::time_point last_submission;
  Clock::time_point last_parking;
  Guard guard(mutex_);
  while (true) {
    const Clock::time_point now = Clock::now();
    if (std::exchange(submitted_, false)) last_submission = now;
    if (std::exchange(parked_, false)) last_parking = now;
    if (!paused_) {
      release_values(0, std::numeric_limits<plan::Address>::max());
      rouse_for_waiting_jobs();
    }

    watching_queues_ = now - last_submission < submissions_over;
    const bool jobs_wait =
        !workers_.jobs.empty() || (!callers_.jobs.empty() && callers_.threads == 0);
    Clock::duration nap = watching_queues_ ? queue_period : longest_value_period;
    if (!on_values_.empty()) {
      // However many values there are, polling them takes under a hundredth of a core.
      const auto affordable = std::chrono::nanoseconds(2000) * on_values_.size();
      const auto wanted = std::clamp<Clock::duration>((now - last_parking) / 8,
                                                      shortest_value_period, longest_value_period);
      const auto period = std::max<Clock::duration>(wanted, affordable);
      nap = watching_queues_ ? std::min(nap, period) : period;
    }
    watching_values_ = !on_values_.empty() && nap <= queue_period;
    if (paused_ || (!watching_queues_ && !jobs_wait && on_values_.empty())) {
      watcher_wake_.wait(guard);
    } else {
      watcher_wake_.wait_for(guard, nap);
    }
  }
}

// At exit, static destructors are about to free memory and unload code that queued work may use.
void Scheduler::pause() {
  Guard guard(mutex_);
  paused_ = true;
  progress_.notify_all();
  progress_.wait(guard, [&] { return running_ == 0 || !paused_; });
}

// One of those destructors, or another thread, waits for the device after all.
void Scheduler::resume() {
  if (!paused_) return;
  paused_ = false;
  progress_.notify_all();
  for (std::size_t job = 0; job < callers_.jobs.size(); ++job) rouse(callers_);
  watcher_wake_.notify_one();
}

}  // namespace pitchwise::soft
