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

class Lane;

/// A command, or the moment after it.
struct Place {
  std::shared_ptr<Lane> lane;
  SequenceNumber seqno = 0;
};

/// What comes before a command, apart from its own lane.
struct Clock {
  /// The last such command of each lane, by the lane's address.
  std::vector<Place> places;
  /// All that the host knew at this time. It is set by waits that the host may have released.
  Time horizon = 0;
};

/// The order of one queue's commands. They are judged one after another, each after all that it
/// follows.
class Lane : public std::enable_shared_from_this<Lane> {
 public:
  Lane(std::string stream, CallSite made, SequenceNumber earlier)
      : name(std::move(stream)), made_at(made), judged(earlier), retired_(earlier) {}

  /// The last of its commands that the host knew to be over at that time.
  [[nodiscard]] SequenceNumber known_at(Time time) const;
  [[nodiscard]] SequenceNumber known() const {
    return marks_.empty() ? retired_ : marks_.back().seqno;
  }
  /// Commands up to this precede everything that is yet to be judged.
  [[nodiscard]] SequenceNumber retired() const { return retired_; }

  /// The last of another lane's commands that precedes this lane's next, submitted at `time`.
  [[nodiscard]] SequenceNumber seen_of(const Lane& other, Time time) const;
  [[nodiscard]] Time horizon() const { return clocks_.empty() ? 0 : clocks_.back().clock.horizon; }

  /// From `seqno` on, this lane follows a place that has been judged, and the host up to
  /// `horizon`.
  void follow(SequenceNumber seqno, const Place& place, Time horizon = 0);

  std::string name;
  CallSite made_at;
  SequenceNumber judged;

 private:
  friend class HostKnowledge;

  struct Change {
    SequenceNumber from;
    Clock clock;
  };
  struct Mark {
    Time time;
    SequenceNumber seqno;
  };

  [[nodiscard]] const Clock* clock_at(SequenceNumber seqno) const;
  void retire_up_to(Time time);

  std::deque<Change> clocks_;
  /// What the host has learnt and when, as far as a command that is not yet judged may predate it.
  std::deque<Mark> marks_;
  SequenceNumber retired_;
};

class HostKnowledge {
 public:
  /// The host knows, from `time` on, that a judged place and all before it are over. Calls
  /// `changed` for each lane of which that is news.
  void learn(const Place& place, Time time, base::FunctionRef<Lane&> changed);
  /// Nothing that is yet to be judged was submitted before this time.
  void retire_up_to(Time time);

 private:
  std::vector<std::shared_ptr<Lane>> marked_;
};

}  // namespace pitchwise::check
