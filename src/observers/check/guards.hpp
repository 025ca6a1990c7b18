// Noticing that the host changes memory which unfinished copies and fills use.
//
// The host's stores cannot be seen, so the bytes are hashed when a command is submitted and when it
// has run, and again when the host has waited for it. Whatever else writes them first ends the
// guard. A change is a suspicion until all that might explain it has been judged.
#pragma once

#include <unordered_map>

#include "observers/check/reports.hpp"

namespace pitchwise::check {

class Guards {
 public:
  Guards(Reports& reports, const Actors& actors, const Time& now)
      : reports_(reports), actors_(actors), now_(now) {}

  /// Chooses the operation's `guarded` parts.
  void submitted(Track& track, Operation& operation);
  /// The host may have been what let the operation start, and so was free to write until then.
  void excuse(const Track& track, const Operation& operation);

  /// These bracket the run of a copy, a fill or a value write.
  void starting(const Operation& operation);
  void finished(Track& track, const Operation& operation);
  void kernel_starting(const Operation& launch) { kernels_.emplace_back(&launch, now_); }
  void kernel_finished(const Operation& launch);
  /// A host function may write the memory of all that has not run.
  void call_starting();
  void call_finished() { --calls_; }

  /// The host is free to change the operands of these commands.
  void end_up_to(const Lane& lane, SequenceNumber seqno, bool verifying);
  /// The host has known since `time` that more of the lane is over.
  void learnt(const Lane& lane, Time time);
  void released(const Tract& tract);

  /// Reports the suspicions that nothing can explain any more. All that the host has learnt before
  /// `horizon` has been passed on.
  void decide(Time horizon);
  /// For the end of the process, when memory may be gone.
  void give_up();

 private:
  struct Guard {
    std::shared_ptr<Tract> tract;
    std::shared_ptr<Lane> lane;
    SequenceNumber seqno;
    Time time;
    ActorId actor;
    std::uint64_t hash;
  };
  struct Suspicion {
    Box box;
    Guard guard;
    Time noticed;
    /// By the call that was being made.
    CallSite site;
  };
  struct Hash {
    std::size_t operator()(const Box& box) const { return box.hash(); }
  };
  /// Costs of a call site's operations: those guarded whole, and those since the last guard.
  struct Account {
    std::size_t spent = 0;
    std::size_t unguarded = 0;
  };
  struct Due {
    SequenceNumber seqno;
    Box box;
  };

  void choose(Operation& operation);
  void arm(Track& track, const Operation& operation, const Access& access);
  void suspect(const Box& box, const Guard& guard);
  void verify(const Box& box, const Guard& guard);
  template <class Test>
  void end_if(const Box& box, bool verifying, const Test& test);
  void end_overlapping(const Box& box, bool verifying);

  Reports& reports_;
  const Actors& actors_;
  const Time& now_;
  /// One for each box and lane, which belongs to the last command that has armed it.
  std::unordered_multimap<Box, Guard, Hash> guards_;
  std::vector<Suspicion> suspicions_;
  /// Those that are running, and since when.
  std::vector<std::pair<const Operation*, Time>> kernels_;
  /// Has all of their boxes, and some former ones.
  BoxLog index_;
  std::uint64_t armed_ = 0;
  std::unordered_map<const Lane*, std::deque<Due>> due_;
  /// What running commands write.
  std::vector<std::pair<const Operation*, Bounds>> writers_;
  std::size_t calls_ = 0;
  std::map<Caller, Account> accounts_;
};

}  // namespace pitchwise::check
