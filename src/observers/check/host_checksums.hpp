// Noticing that the host changes memory which unfinished copies and fills use.
//
// The host's stores cannot be seen, so the bytes are hashed when a command is submitted and when it
// has run, and again when the host has waited for it. Whatever else writes them first ends the
// guard. A change is a suspicion until all that might explain it has been judged.
#pragma once

#include <unordered_map>

#include "observers/check/reports.hpp"

namespace pitchwise::check {

class HostChecksums {
 public:
  HostChecksums(Reports& reports, const AccessorTable& accessors, const Time& now)
      : reports_(reports), accessors_(accessors), now_(now) {}

  /// Chooses the operation's `guarded` parts.
  void submitted(QueueState& queue, Operation& operation);
  /// The host may have been what let the operation start, and so was free to write until then.
  void exempt(const QueueState& queue, const Operation& operation);

  /// These bracket the run of a copy, a fill or a value write.
  void starting(const Operation& operation);
  void finished(QueueState& queue, const Operation& operation);
  void kernel_starting(const Operation& launch) { kernels_.emplace_back(&launch, now_); }
  void kernel_finished(const Operation& launch);
  /// A host function may write the memory of all that has not run.
  void host_function_starting();
  void host_function_finished() { --host_functions_; }

  /// The host is free to change the operands of these commands.
  void drop_up_to(const QueueOrder& queue, SequenceNumber seqno, bool verifying);
  /// The host has known since `time` that more of the lane is over.
  void host_synced(const QueueOrder& queue, Time time);
  void released(const AllocationShadow& shadow);

  /// Reports the suspicions that nothing can explain any more. All that the host has learnt before
  /// `horizon` has been passed on.
  void report_mismatches(Time horizon);
  /// For the end of the process, when memory may be gone.
  void drop_all();

 private:
  struct Checksum {
    std::shared_ptr<AllocationShadow> shadow;
    std::shared_ptr<QueueOrder> queue;
    SequenceNumber seqno;
    Time time;
    AccessorId accessor;
    std::uint64_t hash;
  };
  struct Mismatch {
    Box box;
    Checksum checksum;
    Time noticed;
    /// By the call that was being made.
    CallSite site;
  };
  struct BoxHash {
    std::size_t operator()(const Box& box) const { return box.hash(); }
  };
  /// Costs of a call site's operations: those guarded whole, and those since the last guard.
  struct Budget {
    std::size_t spent = 0;
    std::size_t skipped = 0;
  };
  struct Pending {
    SequenceNumber seqno;
    Box box;
  };

  void choose_operands(Operation& operation);
  void record(QueueState& queue, const Operation& operation, const Access& access);
  void note_mismatch(const Box& box, const Checksum& checksum);
  void verify(const Box& box, const Checksum& checksum);
  template <class Test>
  void drop_if(const Box& box, bool verifying, const Test& test);
  void drop_overlapping(const Box& box, bool verifying);

  Reports& reports_;
  const AccessorTable& accessors_;
  const Time& now_;
  /// One for each box and lane, which belongs to the last command that has armed it.
  std::unordered_multimap<Box, Checksum, BoxHash> checksums_;
  std::vector<Mismatch> mismatches_;
  /// Those that are running, and since when.
  std::vector<std::pair<const Operation*, Time>> kernels_;
  /// Has all of their boxes, and some former ones.
  BoxLog index_;
  std::uint64_t index_order_ = 0;
  std::unordered_map<const QueueOrder*, std::deque<Pending>> pending_;
  /// What running commands write.
  std::vector<std::pair<const Operation*, Bounds>> writers_;
  std::size_t host_functions_ = 0;
  std::map<Caller, Budget> budgets_;
};

}  // namespace pitchwise::check
