// Finds the host's reads and writes of pinned, registered and managed memory that race with work.
//
// A command's pages are guarded from its end until the host has waited for it. That covers the
// whole of the race, and needs no guess at a kernel's operands, because each call returns only when
// all work has run that can (Checker::left()).
#pragma once

#include <deque>
#include <unordered_map>

#include "observers/check/reports.hpp"
#include "runtime/device.hpp"

namespace pitchwise::check {

/// Called under the checker's mutex. It does nothing until it is given an allocation.
class HostAccesses {
 public:
  HostAccesses(FindingLog& log, const AccessorTable& accessors)
      : log_(log), accessors_(accessors) {}

  void allocated(const runtime::Allocation& allocation, AllocationShadow& shadow,
                 GuardedPages::Listener& listener);
  void released(AllocationShadow& shadow);
  [[nodiscard]] bool watches_memory() const { return watched_ > 0; }
  /// That memory's. Only one back end is observed.
  [[nodiscard]] const runtime::Backend& backend() const { return *backend_; }

  /// Holds the pages of a copy, a fill or a value write open, for it to run.
  [[nodiscard]] std::vector<PageClaim> open(const Operation& operation) const;
  /// A kernel may touch any page, so all are open while one runs.
  void kernel_starting();
  void kernel_finished() { --kernels_; }
  /// Guards the pages of a command that has run.
  void guard(QueueState& queue, const Operation& operation);
  /// Drops the guards of what the host has waited for. Call it after anything that may be a host
  /// edge. While an edge cannot be applied yet, it is not known what it covers, so all is open.
  void update(bool are_host_edges_applied);

  /// For when the program's own code is about to run: notes what cannot be seen of it.
  void note_gaps(bool is_work_running);

  /// A finished command's access that nothing orders before an access by the host.
  [[nodiscard]] std::optional<ReportedAccess> find_race(Address address, bool is_write);

 private:
  struct Guarded {
    SequenceNumber seqno;
    std::vector<PageClaim> claims;
  };
  /// A queue's commands that have run, and that the host has not waited for.
  struct Unawaited {
    std::deque<Guarded> commands;
    /// As in an access history.
    BoxLog reads;
    BoxLog writes;
  };

  void suspend(bool is_suspended);

  FindingLog& log_;
  const AccessorTable& accessors_;
  std::unordered_map<std::shared_ptr<QueueOrder>, Unawaited> guarded_;
  const runtime::Backend* backend_ = nullptr;
  std::size_t watched_ = 0;
  std::size_t kernels_ = 0;
  bool is_suspended_ = false;
};

}  // namespace pitchwise::check
