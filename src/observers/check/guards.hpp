// Noticing that the host changes memory which unfinished copies and fills use.
//
// The host's stores cannot be seen, so the bytes are hashed when a command is submitted and when it
// has run, and again when the host has waited for it. Whatever else writes them first ends the
// guard.
#pragma once

#include <unordered_map>

#include "observers/check/reports.hpp"

namespace pitchwise::check {

class Guards {
 public:
  Guards(Reports& reports, const Actors& actors) : reports_(reports), actors_(actors) {}

  /// Chooses the operation's `guarded` parts.
  void submitted(Track& track, Operation& operation);
  /// The host may have been what let the operation start, and so was free to write until then.
  void excuse(const Track& track, const Operation& operation);

  /// These bracket the run of a copy, a fill or a value write.
  void starting(const Operation& operation);
  void finished(Track& track, const Operation& operation);
  void kernel_finished(const Operation& launch);
  /// A host function may write the memory of all that has not run.
  void call_starting();
  void call_finished() { --calls_; }

  /// The host has learnt that more of the lane is over.
  void learnt(const Lane& lane);
  void released(const Tract& tract);

  /// While set, the host may know more than the checker, and nothing is reported.
  bool blind = false;

 private:
  struct Guard {
    std::shared_ptr<Tract> tract;
    std::shared_ptr<Lane> lane;
    Ticket ticket;
    Time time;
    ActorId actor;
    std::uint64_t hash;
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
    Ticket ticket;
    Box box;
  };

  void choose(Operation& operation);
  void arm(Track& track, const Operation& operation, const Access& access);
  [[nodiscard]] bool can_blame(const Box& box, const Guard& guard) const;
  void verify(const Box& box, const Guard& guard);
  void end_overlapping(const Box& box, bool verifying);

  Reports& reports_;
  const Actors& actors_;
  /// One for each box, which belongs to the last command that has armed it.
  std::unordered_map<Box, Guard, Hash> guards_;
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
