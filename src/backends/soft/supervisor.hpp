// Applies a checker's SchedulePolicy: decides when the queues that are held back may go on.
#pragma once

#include <random>

#include "backends/soft/stall_detector.hpp"

namespace pitchwise::soft {

class Supervisor {
 public:
  explicit Supervisor(Dispatcher& dispatcher) : stalls(dispatcher), dispatcher_(dispatcher) {}

  void adopt(const SchedulePolicy& policy);

  /// For a host that waits for a command. Lets through what the command is known to depend on. If
  /// the device is quiet even so, lets other held work through too, and returns true.
  bool release_for_host(Queue& queue, SequenceNumber seqno);
  /// For the watcher: lets through what has been held for too long. Returns when to look again.
  Clock::time_point release_overdue(Clock::time_point now);

  /// As soft::settle().
  void settle(Guard& guard);
  /// As soft::run_ahead().
  bool run_ahead(Guard& guard);
  /// Runs held work, since kernels are checked as they run. Host functions stay held: what they use
  /// may be gone.
  void finish_for_exit(Guard& guard);

  StallDetector stalls;

 private:
  using Schedule = SchedulePolicy::Schedule;

  [[nodiscard]] Clock::duration longest_hold() const;
  void allow_all();
  void allow_writes_or_all();
  void run_until_quiet(Guard& guard, base::FunctionRef<> release);

  Dispatcher& dispatcher_;
  std::mt19937_64 random_;  // NOLINT(bugprone-random-generator-seed): adopt() seeds it
};

}  // namespace pitchwise::soft
