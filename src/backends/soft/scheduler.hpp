// Runs any number of queues on a fixed number of threads.
//
// A queue that is blocked takes no thread: it is parked on a value or on another queue. Waking a
// thread costs more than most copies, so a host that waits runs what it waits for by itself, and
// while submissions keep coming, a watcher that looks in now and then starts the small ones.
//
// A kernel that polls memory is blocked too, but does take a thread, and looks like a slow one. So
// workers are added while kernels hold up other queues, and only a patient host runs one.
#pragma once

#include <condition_variable>
#include <deque>
#include <mutex>
#include <optional>
#include <random>

#include "backends/soft/queue.hpp"
#include "backends/soft/supervision.hpp"

namespace pitchwise::soft {

class Scheduler {
 public:
  /// The one of this process, started at first use. Called under the runtime's lock.
  static Scheduler& instance();
  /// For a forked child, which has none of the threads. Its queues get a new scheduler.
  static void disown();
  /// Has our threads stop when the process exits. Only a call on the main thread can do that early.
  static void hook_exit();
  void adopt(const Supervision& supervision);
  void settle();
  [[nodiscard]] bool is_inherited() const { return inherited_; }

  /// As the members of runtime::Queue.
  void push(Queue& queue, runtime::Command&& command);
  void hasten(Queue& queue);
  void wait(Queue& queue, runtime::Ticket ticket, runtime::Patience patience);
  std::exception_ptr take_failure(Queue& queue);

 private:
  using Clock = std::chrono::steady_clock;
  using Guard = std::unique_lock<std::mutex>;
  using State = Queue::State;

  /// Threads that are started as they are needed, up to a limit.
  struct Crew {
    const char* name;
    std::size_t limit;
    std::deque<std::shared_ptr<Queue>> jobs = {};
    std::condition_variable wake = {};
    std::size_t threads = 0;
    std::size_t idle = 0;
    std::size_t wakeups = 0;
  };

  /// Workers are added until so many kernels can run at once, as on a GPU.
  static constexpr std::size_t most_kernels = 128;

  Scheduler();

  // The threads.
  void rouse(Crew& crew);
  void serve(Crew& crew);
  void watch();
  void relieve_workers(Clock::time_point now);
  [[nodiscard]] Clock::duration value_period(Clock::duration since_parking) const;
  static void stop_at_exit();
  void pause(Guard& guard);
  void resume();
  [[nodiscard]] std::size_t workers_in_kernels() const;

  // Moving a queue along. The mutex is held on entry and on return.
  void wait_for(Queue& queue, runtime::Ticket ticket, runtime::Patience patience, bool& resumed,
                Guard& guard);
  bool has_ready_queue();
  void run(Queue& queue, Guard& guard);
  void run_for_host(Queue& queue, runtime::Ticket until, bool with_kernels, Guard& guard);
  void call(Queue& queue, Guard& guard);
  void classify(Queue& queue);
  void make_ready(Queue& queue);
  void park_on_queue(Queue& queue, const runtime::Point& point);
  void release_dependents(Queue& queue);
  void poll_value_of(Queue& queue);
  void release_values(plan::Address first, plan::Address last);
  static std::pair<Queue*, runtime::Ticket> first_obstacle(Queue& queue, runtime::Ticket ticket);
  [[nodiscard]] bool sees_kernels_through(runtime::Patience patience) const;
  bool gives_up(const Queue& obstacle, runtime::Patience patience);
  void sleep(Queue& queue, runtime::Ticket ticket, bool impatient, Guard& guard);

  // Supervision, under the mutex.
  /// Since when a host has seen nothing move.
  struct Vigil {
    std::optional<std::uint64_t> finished;
    Clock::time_point since;
  };
  [[nodiscard]] Clock::duration patience() const;
  void note_pushed(Queue& queue, const runtime::Command& command);
  void hold(Queue& queue);
  void allow(Queue& queue, runtime::Ticket ticket);
  void allow_more();
  void allow_all();
  static bool is_polling(Queue& queue, Clock::time_point now);
  bool is_quiet();
  /// Whether it has let more through than the ticket needs by the look of it.
  bool release_for_host(Queue& queue, runtime::Ticket ticket);
  /// Returns when to look again.
  Clock::time_point release_overdue(Clock::time_point now);
  /// Throws Error for one.
  void check_for_stall(Queue& queue, Vigil& vigil, Guard& guard);
  /// Calls `release` again and again until all is quiet, or our patience is at an end.
  void run_out(Guard& guard, const auto& release);
  void finish_for_exit(Guard& guard);

  // Without the mutex.
  [[nodiscard]] bool holds_back(Queue& queue) const;
  bool can_run_next(Queue& queue) const;
  void finish_next(Queue& queue);
  void enter_kernel(Queue& queue, const runtime::Launch& launch);
  void leave_kernel(Queue& queue);

  std::mutex mutex_;
  Crew workers_;
  /// Host functions may block, so they have threads of their own.
  Crew callers_;
  /// Each with a copy of its wait, so that polling need not visit the queue.
  struct Parked {
    runtime::Wait wait;
    std::shared_ptr<Queue> queue;
  };
  std::multimap<plan::Address, Parked> on_values_;

  std::condition_variable watcher_wake_;
  bool submitted_ = false;
  bool parked_ = false;
  /// Much work has come, and should not wait for the watcher's next look.
  bool hurried_ = false;
  /// Whether the watcher will soon look for ready queues, and for values.
  bool watching_queues_ = false;
  bool watching_values_ = false;

  std::condition_variable progress_;
  std::size_t impatient_hosts_ = 0;
  /// Queues that our threads are running, that hosts are, and that are calling.
  std::size_t working_ = 0;
  std::size_t helping_ = 0;
  std::size_t calling_ = 0;
  Clock::time_point last_call_;
  /// The queues that are running a kernel, and when a worker last took a queue.
  std::vector<Queue*> in_kernels_;
  Clock::time_point last_turn_;

  std::atomic<bool> supervised_ = false;
  std::atomic<Supervision::Schedule> schedule_ = Supervision::Schedule::eager;
  Clock::duration hang_timeout_{0};
  std::mt19937_64 dice_;  // NOLINT(bugprone-random-generator-seed): adopt() seeds it
  std::vector<std::shared_ptr<Queue>> held_;
  /// Commands that a host may be looking out for, and how often one has had to be let through.
  struct Due {
    Clock::time_point time;
    std::shared_ptr<Queue> queue;
    runtime::Ticket ticket;
  };
  std::deque<Due> due_;
  std::size_t lookouts_ = 0;
  /// Counts commands.
  std::atomic<std::uint64_t> finished_ = 0;
  std::optional<std::uint64_t> stalled_at_;
  /// Hosts that keep asking are waiting too.
  Vigil queries_;
  Clock::time_point last_query_;

  /// Once the process is exiting, our threads are paused unless some host needs them.
  bool exiting_ = false;
  std::size_t resumers_ = 0;
  std::atomic<bool> paused_ = false;
  /// Some kernel has outlasted our patience, and the process will end around it.
  bool kernels_forsaken_ = false;
  bool inherited_ = false;
};

}  // namespace pitchwise::soft
