// Builds the message, parties and suggested fix of each kind of finding.
#pragma once

#include "observers/check/finding_log.hpp"
#include "observers/check/operation.hpp"

namespace pitchwise::check {

/// An access as a report needs it: on which queue, when submitted, by whom, and to which bytes.
struct ReportedAccess {
  const QueueOrder& queue;
  Time time;
  AccessorId accessor;
  Box box;
};

/// A value wait or write.
struct ValueOp {
  const QueueOrder& queue;
  Caller caller;
  const runtime::WaitValue& wait;
};

/// The operation that blocks a queue.
struct Blocker {
  const QueueOrder& queue;
  const Operation& operation;
  /// For a value wait: what the word holds.
  std::uint64_t content = 0;
  /// Value writes to that word which have not run.
  std::vector<ValueOp> writers = {};
};

/// A finding that is reported more than once with the same `time` is counted once.
class Reports {
 public:
  Reports(FindingLog& log, const AccessorTable& accessors) : log_(log), accessors_(accessors) {}

  void race(const AllocationShadow& shadow, const ReportedAccess& one, const ReportedAccess& other,
            Time time);
  void host_write(const AllocationShadow& shadow, const ReportedAccess& access,
                  CallSite noticed_by);
  /// The host's own access, at `site`, to a byte of `use`.
  void host_access(const AllocationShadow& shadow, const ReportedAccess& use, CallSite site,
                   Address address, bool is_write);
  void copy_overlap(const AllocationShadow& shadow, const ReportedAccess& read, const Box& written);
  /// Two accesses of one batch. Their `time` members hold the indices of their entries.
  void dependent_entries(const AllocationShadow& shadow, const ReportedAccess& first,
                         const ReportedAccess& second, Time time);

  void use_after_free(const AllocationShadow& shadow, const ReportedAccess& use,
                      const LifetimeEvent& free);
  void use_before_allocation(const AllocationShadow& shadow, const ReportedAccess& use);
  void unwritten_source(const AllocationShadow& shadow, const ReportedAccess& read);
  /// A download that takes pitched rows for packed ones.
  void flat_download(const AllocationShadow& shadow, const ReportedAccess& read);
  /// `shadow` is the allocation that holds the address or is nearest to it, and may be null.
  void violation(const AllocationShadow* shadow, const base::Violation& violation,
                 const ReportedAccess& access);
  void kernel_fault(const QueueOrder& queue, const Operation& launch, const std::string& message);

  /// `shadow` is the allocation that the refusal is about, or null.
  void refusal(CallSite site, const Error& error, const AllocationShadow* shadow, Time time);
  void misuse(CallSite site, const std::string& reason, Time time);

  /// `blockers` is a chain, which starts at the queue for which the host waits.
  void stall(CallSite site, std::span<const Blocker> blockers, double seconds, Time time);
  /// A call queues more than `most` commands behind a value wait that nothing queued will end.
  void full_queue(CallSite site, std::size_t most, const Blocker& wait, Time time);
  void lost_wakeup(const AllocationShadow& shadow, const ValueOp& wait, const ValueOp& write,
                   Time time);
  /// The allocations must all come from the same source lines.
  void leak(std::span<const std::shared_ptr<AllocationShadow>> shadows);

 private:
  [[nodiscard]] Party party(const ReportedAccess& access) const;

  FindingLog& log_;
  const AccessorTable& accessors_;
};

}  // namespace pitchwise::check
