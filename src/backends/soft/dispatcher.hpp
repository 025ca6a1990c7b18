// Moves queues from state to state, and runs their commands.
//
// A queue that is blocked takes no thread: it is parked on a value or on another queue, or held
// back. One that is ready goes to a worker, unless a waiting host runs it first.
#pragma once

#include "backends/soft/held_queues.hpp"
#include "backends/soft/ready_queues.hpp"
#include "backends/soft/running_kernels.hpp"
#include "backends/soft/value_waits.hpp"
#include "backends/soft/watch_timer.hpp"
#include "backends/soft/workers.hpp"

namespace pitchwise::soft {

/// Members are called under `mutex`. Those that take a Guard let go of it for a while.
class Dispatcher {
 public:
  /// How many queues are being run by workers, and by hosts, and are at a host function.
  struct Activity {
    std::size_t on_workers = 0;
    std::size_t on_hosts = 0;
    std::size_t calling = 0;
    Clock::time_point last_call;
  };

  Dispatcher();

  void push(Queue& queue, runtime::Command&& command);
  /// Runs a ready queue on this thread, up to command `until`, and to a kernel unless
  /// `with_kernels`.
  void run_on_host(Queue& queue, SequenceNumber until, bool with_kernels, Guard& guard);
  /// The same for the first ready queue. False if there is none, or it is at a kernel.
  bool run_any_on_host(Guard& guard);
  /// Sleeps until the command has finished, or some queue's state has changed. An impatient host
  /// looks again within a millisecond.
  void sleep(Queue& queue, SequenceNumber seqno, bool impatient, Guard& guard);
  /// Lets a queue's commands up to `seqno` past the schedule, and those that they depend on.
  void allow(Queue& queue, SequenceNumber seqno);
  /// Releases the queue if it is parked on a value that has come.
  void poll_value_of(Queue& queue);

  bool any_ready() { return ready_.any(); }
  void wake_worker_if_ready();
  /// The same, unless one is waking already.
  void ensure_worker_if_ready();
  /// The watcher's round: polls values, and gets threads for the work that still lacks one.
  void poll_values(Clock::time_point now);
  WatchTimer::Poll start_waiting_work(Clock::time_point now);
  /// Clears `paused`, and wakes the threads that have work.
  void resume();

  [[nodiscard]] const Activity& activity() const { return activity_; }

  std::mutex mutex;
  /// Hosts sleep on this.
  std::condition_variable progress;
  ValueWaits value_waits;
  RunningKernels kernels;
  HeldQueues held;
  WatchTimer watch_timer;
  /// Set during exit: our threads take no more commands.
  std::atomic<bool> paused = false;
  /// Set during exit: `progress` also tells of each queue that a thread has stopped running.
  bool exiting = false;
  /// Set under a checker's policy, and only then are commands counted.
  std::atomic<bool> supervised = false;
  std::atomic<std::uint64_t> commands_finished = 0;

 private:
  using State = Queue::State;

  void wake(Workers& workers);
  void serve_ready_queues();
  void serve_host_functions();
  void run_on_worker(Queue& queue, Guard& guard);
  void classify(Queue& queue);
  void park_on_queue(Queue& queue, const runtime::SyncPoint& point);
  void release(Queue& queue);
  void release_dependents(Queue& queue);
  void poll_word(plan::Address address);

  // Without the mutex.
  bool can_run_next(Queue& queue) const;
  void finish_next(Queue& queue);

  ReadyQueues ready_;
  Workers workers_;
  /// When a worker last took a queue.
  Clock::time_point last_turn_;
  /// Host functions may block, so they have threads of their own.
  std::deque<std::shared_ptr<Queue>> at_host_function_;
  Workers callback_threads_;
  Activity activity_;
  std::size_t impatient_hosts_ = 0;
};

inline bool is_kernel(const runtime::Command& command) {
  return std::holds_alternative<runtime::Launch>(command);
}

/// A host that may give up looks again this often.
inline constexpr std::chrono::milliseconds timed_wait_interval{1};

}  // namespace pitchwise::soft
