// What is known to come before what: vector clocks over queues, and what the host has learnt.
//
// The host counts as one party. What any of its threads has waited for precedes all that is
// submitted later, since the threads may have told each other. Clocks leave out what the host knew
// in time, so they stay as small as the work in flight.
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

/// Counts the events that the checker has seen.
using Time = std::uint64_t;

class QueueOrder;

/// A command, or the moment after it.
struct Epoch {
  std::shared_ptr<QueueOrder> queue;
  SequenceNumber seqno = 0;
};

/// What comes before a command, apart from its own lane.
struct VectorClock {
  /// The last such command of each lane, by the lane's address.
  std::vector<Epoch> epochs;
  /// All that the host knew at this time. It is set by waits that the host may have released.
  Time host_time = 0;
};

/// The order of one queue's commands. They are judged one after another, each after all that it
/// follows.
class QueueOrder : public std::enable_shared_from_this<QueueOrder> {
 public:
  QueueOrder(std::string stream, CallSite made, SequenceNumber earlier)
      : name(std::move(stream)), made_at(made), analysed(earlier), retired_(earlier) {}

  /// The last of its commands that the host knew to be over at that time.
  [[nodiscard]] SequenceNumber host_synced_at(Time time) const;
  [[nodiscard]] SequenceNumber host_synced() const {
    return host_syncs_.empty() ? retired_ : host_syncs_.back().seqno;
  }
  /// Commands up to this precede everything that is yet to be judged.
  [[nodiscard]] SequenceNumber retired() const { return retired_; }

  /// The last of another lane's commands that precedes this lane's next, submitted at `time`.
  [[nodiscard]] SequenceNumber last_preceding(const QueueOrder& other, Time time) const;
  [[nodiscard]] Time host_time() const {
    return clocks_.empty() ? 0 : clocks_.back().clock.host_time;
  }

  /// From `seqno` on, this lane follows a place that has been judged, and the host up to
  /// `horizon`.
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
  /// What the host has learnt and when, as far as a command that is not yet judged may predate it.
  std::deque<HostSync> host_syncs_;
  SequenceNumber retired_;
};

class HostClock {
 public:
  /// The host knows, from `time` on, that a judged place and all before it are over. Calls
  /// `changed` for each lane of which that is news.
  void join(const Epoch& epoch, Time time, base::FunctionRef<QueueOrder&> changed);
  /// Nothing that is yet to be judged was submitted before this time.
  void retire_up_to(Time time);

 private:
  std::vector<std::shared_ptr<QueueOrder>> unretired_;
};

}  // namespace pitchwise::check
