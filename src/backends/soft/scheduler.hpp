// Runs any number of queues on a fixed number of threads. This is the front of its parts:
//
//   Dispatcher   the states of queues, and running them; it has the one mutex of all parts
//     ReadyQueues, Workers         what can run, and the threads that run it
//     ValueWaits, RunningKernels   what is blocked on memory
//     HeldQueues                   what a checker's schedule holds back
//     WatchTimer                   when the watcher thread polls
//   Supervisor, StallDetector      a checker's schedule, and its hang timeout
//   Shutdown                       pausing the threads at exit
//
// Waking a thread costs more than most copies, so a host that waits runs what it waits for by
// itself.
#pragma once

#include "backends/soft/shutdown.hpp"
#include "backends/soft/supervisor.hpp"

namespace pitchwise::soft {

class Scheduler {
 public:
  /// The one of this process, started at first use. Called under the runtime's lock.
  static Scheduler& instance();
  /// For a forked child, which has none of the threads. Its queues get a new scheduler.
  static void disown();
  /// Has our threads stop when the process exits. Only a call on the main thread can do that early.
  static void hook_exit();
  [[nodiscard]] bool is_inherited() const { return inherited_; }

  void adopt(const SchedulePolicy& policy);
  void settle();
  bool run_ahead();

  /// As the members of runtime::Queue.
  void push(Queue& queue, runtime::Command&& command);
  void note_polled(Queue& queue);
  void wait(Queue& queue, SequenceNumber seqno, runtime::WaitMode mode);
  std::exception_ptr take_failure(Queue& queue);

 private:
  Scheduler();

  void watch();
  static void stop_at_exit();
  void wait_for(Queue& queue, SequenceNumber seqno, runtime::WaitMode mode, bool& resumed,
                Guard& guard);
  [[nodiscard]] bool waits_out_kernels(runtime::WaitMode mode) const;
  bool gives_up(const Queue& obstacle, runtime::WaitMode mode);

  Dispatcher dispatcher_;
  Supervisor supervisor_{dispatcher_};
  Shutdown shutdown_{dispatcher_};
  bool inherited_ = false;
};

}  // namespace pitchwise::soft
