// The queues whose next command a checker's schedule holds back. The Supervisor lets them go on.
#pragma once

#include <deque>

#include "backends/soft/queue.hpp"
#include "backends/soft/schedule_policy.hpp"
#include "base/function_ref.hpp"

namespace pitchwise::soft {

/// Whether it is a host function, or a value write to memory that the host may poll.
bool host_can_see(const runtime::Command& command);

class HeldQueues {
 public:
  using Schedule = SchedulePolicy::Schedule;

  void set_schedule(Schedule schedule);
  /// These two need no mutex.
  [[nodiscard]] Schedule schedule() const { return schedule_.load(std::memory_order_relaxed); }
  [[nodiscard]] bool holds_back(Queue& queue) const {
    return schedule() != Schedule::eager && queue.done >= queue.allowed && is_held(queue.next());
  }

  void add(Queue& queue);
  void remove(Queue& queue) { std::erase(queues_, queue.shared_from_this()); }
  [[nodiscard]] bool empty() const { return queues_.empty(); }
  /// A copy, since letting one go on changes the list.
  [[nodiscard]] std::vector<std::shared_ptr<Queue>> all() const { return queues_; }

  /// A host may poll memory for a command's effect without calling us, so such commands get a
  /// deadline. Returns whether this one's is now the earliest.
  bool note_pushed(Queue& queue, const runtime::Command& command);
  /// Calls `allow` for the commands whose deadline has passed, and returns the next deadline.
  Clock::time_point expire(Clock::time_point now, base::FunctionRef<Queue&, SequenceNumber> allow);
  void drop_deadlines() { deadlines_.clear(); }

 private:
  struct Deadline {
    Clock::time_point time;
    std::shared_ptr<Queue> queue;
    SequenceNumber seqno;
  };

  [[nodiscard]] bool is_held(const runtime::Command& command) const;

  std::atomic<Schedule> schedule_ = Schedule::eager;
  std::vector<std::shared_ptr<Queue>> queues_;
  std::deque<Deadline> deadlines_;
  std::size_t expired_ = 0;
};

}  // namespace pitchwise::soft
