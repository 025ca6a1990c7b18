// The happens-before order: vector clocks over queues, and what the host has waited for.
//
// The host counts as one party. What any of its threads has waited for precedes all that is
// submitted later, since the threads may have told each other. Clocks leave out what the host has
// waited for, so they stay as small as the work in flight.
#pragma once

#include <deque>
#include <string>
#include <vector>

#include "base/function_ref.hpp"
#include "runtime/call_scope.hpp"
#include "runtime/command.hpp"

namespace pitchwise::check {

using runtime::CallSite;
using runtime::SequenceNumber;

/// Logical time: a count of the events that the checker has seen.
using Time = std::uint64_t;

class QueueOrder;

/// One entry of a vector clock: a queue's commands up to and including `seqno`.
struct Epoch {
  std::shared_ptr<QueueOrder> queue;
  SequenceNumber seqno = 0;
};

/// What happens before a command, apart from the earlier commands of its own queue.
struct VectorClock {
  /// The last such command of each queue, sorted by the queue's address.
  std::vector<Epoch> epochs;
  /// The command also follows all that the host had waited for at this time. Set by waits on flags
  /// that the host may have written.
  Time host_time = 0;
};

/// The vector clocks of one queue's commands. The commands are analysed in sequence, each after all
/// that happens before it.
class QueueOrder : public std::enable_shared_from_this<QueueOrder> {
 public:
  QueueOrder(std::string stream, CallSite made, SequenceNumber earlier)
      : name(std::move(stream)), made_at(made), analysed(earlier), retired_(earlier) {}

  /// The last of this queue's commands that the host knew to be over at `time`, or knows now.
  [[nodiscard]] SequenceNumber host_synced_at(Time time) const;
  [[nodiscard]] SequenceNumber host_synced() const {
    return host_syncs_.empty() ? retired_ : host_syncs_.back().seqno;
  }
  /// Commands up to this one precede all unanalysed work, so they can race with nothing more.
  [[nodiscard]] SequenceNumber retired() const { return retired_; }

  /// The last command of `other` that happens before this queue's next one, submitted at `time`.
  [[nodiscard]] SequenceNumber last_preceding(const QueueOrder& other, Time time) const;
  [[nodiscard]] Time host_time() const {
    return clocks_.empty() ? 0 : clocks_.back().clock.host_time;
  }

  /// Orders this queue's commands from `seqno` on after `epoch`, which must have been analysed, and
  /// after all that the host had waited for at `host_time`.
  void order_after(SequenceNumber seqno, const Epoch& epoch, Time host_time = 0);

  std::string name;
  CallSite made_at;
  SequenceNumber analysed;

 private:
  friend class HostClock;

  struct ClockChange {
    SequenceNumber from;
    VectorClock clock;
  };
  struct HostSync {
    Time time;
    SequenceNumber seqno;
  };

  [[nodiscard]] const VectorClock* clock_at(SequenceNumber seqno) const;
  void retire_up_to(Time time);

  std::deque<ClockChange> clocks_;
  /// How far the host had waited for this queue, and when. An entry is kept while an unanalysed
  /// command may have been submitted before it.
  std::deque<HostSync> host_syncs_;
  SequenceNumber retired_;
};

class HostClock {
 public:
  /// From `time` on, the host knows that `epoch`, which must have been analysed, and all before it
  /// are over. Calls `changed` for each queue on which that advances the host's clock.
  void join(const Epoch& epoch, Time time, base::FunctionRef<QueueOrder&> changed);
  /// The caller promises that nothing unanalysed was submitted before `time`.
  void retire_up_to(Time time);

 private:
  std::vector<std::shared_ptr<QueueOrder>> unretired_;
};

}  // namespace pitchwise::check
