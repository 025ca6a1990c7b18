#include "backends/soft/held_queues.hpp"

namespace pitchwise::soft {
namespace {

bool has_effect(const runtime::Command& command) {
  return std::visit(
      []<class T>(const T&) {
        using namespace runtime;
        return std::same_as<T, runtime::Copy> || std::same_as<T, BatchCopy> ||
               std::same_as<T, Fill> || std::same_as<T, Launch> || std::same_as<T, WriteValue> ||
               std::same_as<T, HostCall>;
      },
      command);
}

}  // namespace

bool host_can_see(const runtime::Command& command) {
  const auto* write = std::get_if<runtime::WriteValue>(&command);
  if (write == nullptr) return std::holds_alternative<runtime::HostCall>(command);
  return !write->word.allocation || write->word.allocation->host_may_touch();
}

void HeldQueues::set_schedule(Schedule schedule) {
  schedule_ = schedule;
  expired_ = 0;
}

bool HeldQueues::is_held(const runtime::Command& command) const {
  return schedule() == Schedule::cautious ? host_can_see(command) : has_effect(command);
}

void HeldQueues::add(Queue& queue) {
  queue.state = Queue::State::held;
  queue.blocked_since = Clock::now();
  queues_.push_back(queue.shared_from_this());
}

bool HeldQueues::note_pushed(Queue& queue, const runtime::Command& command) {
  queue.last_pushed = queue.last() + 1;
  if (std::holds_alternative<runtime::WriteValue>(command)) queue.last_write = queue.last_pushed;
  if (schedule() == Schedule::eager || !host_can_see(command)) return false;
  // Each deadline that has expired shortens the later ones: this program does poll.
  constexpr Clock::duration longest = std::chrono::milliseconds(50);
  constexpr std::size_t expiries_to_halve = 4;
  const Clock::duration hold(longest * expiries_to_halve / (expiries_to_halve + expired_));
  deadlines_.push_back({Clock::now() + hold, queue.shared_from_this(), queue.last_pushed});
  return deadlines_.size() == 1;
}

Clock::time_point HeldQueues::expire(Clock::time_point now,
                                     base::FunctionRef<Queue&, SequenceNumber> allow) {
  for (; !deadlines_.empty() && deadlines_.front().time <= now; deadlines_.pop_front()) {
    const Deadline& due = deadlines_.front();
    if (due.queue->allowed >= due.seqno) continue;
    allow(*due.queue, due.seqno);
    ++expired_;
  }
  return deadlines_.empty() ? Clock::time_point::max() : deadlines_.front().time;
}

}  // namespace pitchwise::soft
