// Detects host writes to memory that unfinished copies and fills use.
//
// It needs no guarded pages, and so covers pageable memory too. Operands are hashed when a command
// is submitted, when it has run, and again when the host has waited for it. If device work writes
// the bytes first, their checksum is dropped. A mismatch is reported once nothing unanalysed can
// explain it.
#pragma once

#include <deque>
#include <unordered_map>

#include "observers/check/reports.hpp"

namespace pitchwise::check {

class HostChecksums {
 public:
  HostChecksums(Reports& reports, const AccessorTable& accessors, const Time& now)
      : reports_(reports), accessors_(accessors), now_(now) {}

  /// Chooses the operation's `checksummed` parts, and takes their first checksums.
  void submitted(QueueState& queue, Operation& operation);
  /// Forgets an operation's checksums and mismatches. The host may have ended a wait ahead of the
  /// operation, and was free to write the operands until then.
  void exempt(const QueueState& queue, const Operation& operation);

  /// These bracket the run of a copy, a fill or a value write.
  void starting(const Operation& operation);
  void finished(QueueState& queue, const Operation& operation);
  void kernel_starting(const Operation& launch) { kernels_.emplace_back(&launch, now_); }
  void kernel_finished(const Operation& launch);
  /// A host function may write the operands of any command that has not started, so their checksums
  /// are verified and dropped.
  void host_function_starting();
  void host_function_finished() { --host_functions_; }

  /// Drops a queue's checksums up to `seqno`: the host may now change those commands' operands.
  void drop_up_to(const QueueOrder& queue, SequenceNumber seqno, bool verifying);
  /// Since `time`, the host has known that the commands up to `queue.host_synced()` are over.
  void host_synced(const QueueOrder& queue, Time time);
  /// For bytes whose change has been reported otherwise.
  void forget(const Box& box) { drop_overlapping(box, false); }
  void released(const AllocationShadow& shadow);

  /// Reports the mismatches that nothing can explain any more. All host edges from before `horizon`
  /// must have been passed to host_synced().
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
    /// The call during which the mismatch was noticed.
    CallSite site;
  };
  struct BoxHash {
    std::size_t operator()(const Box& box) const { return box.hash(); }
  };
  /// A call site's hashing costs: of the operations hashed whole, and of those skipped since the
  /// last sample.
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
  /// One for each box and queue. It belongs to the last command that recorded it.
  std::unordered_multimap<Box, Checksum, BoxHash> checksums_;
  std::vector<Mismatch> mismatches_;
  /// The running kernels, and when each started.
  std::vector<std::pair<const Operation*, Time>> kernels_;
  /// For searches by overlap: the boxes of all checksums, and of some that have been dropped.
  BoxLog index_;
  std::uint64_t index_order_ = 0;
  std::unordered_map<const QueueOrder*, std::deque<Pending>> pending_;
  /// What running commands write.
  std::vector<std::pair<const Operation*, Bounds>> writers_;
  std::size_t host_functions_ = 0;
  std::map<Caller, Budget> budgets_;
};

}  // namespace pitchwise::check
