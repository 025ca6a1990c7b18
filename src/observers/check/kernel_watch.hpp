// Watches one launch: tells the kernel which memory it may use, and takes in the accesses it made.
#pragma once

#include <mutex>
#include <set>

#include "base/check_scope.hpp"
#include "base/kernel_heap.hpp"
#include "observers/check/accesses.hpp"
#include "observers/check/stream_race_detector.hpp"

namespace pitchwise::check {

/// Every member but those of base::Watch is called under the checker's mutex.
class KernelWatch final : public base::Watch {
 public:
  struct CheckerParts {
    std::mutex& mutex;
    ShadowMemory& shadow_memory;
    AccessorTable& accessors;
    StreamRaceDetector& detector;
    Reports& reports;
    FindingLog& log;
    const base::CheckScope& scope;
  };

  KernelWatch(CheckerParts checker, QueueState& queue, Operation& launch);

  [[nodiscard]] base::ShadowRange range_at(std::uintptr_t address) const override;
  [[nodiscard]] std::optional<std::pair<Address, Address>> allocation_at(
      Address address) const override;
  void still_running(const std::string& whereabouts) override;

  /// After the kernel has ended: fills in the launch's accesses and flags, and reports violations.
  void conclude(bool knows_all_writes);

 private:
  [[nodiscard]] std::shared_ptr<AllocationShadow> shadow_at(Address address) const;
  [[nodiscard]] base::ShadowRange gap_at(Address address) const;
  void enter(const std::shared_ptr<AllocationShadow>& shadow) const;
  AccessorId accessor_of(const base::AccessSite& site);
  AccessorId accessor_of(const base::Footprint& footprint);
  void list_footprints();
  void report(const base::Violation& violation);
  void report(const base::Defect& defect);
  void note_suspect_read(base::Violation unwritten);
  void note_writes();

  CheckerParts checker_;
  QueueState& queue_;
  Operation& launch_;
  std::uint64_t heap_time_ = base::KernelHeap::now();
  mutable std::set<std::shared_ptr<AllocationShadow>> reached_;
  std::vector<std::pair<AllocationShadow*, AllocationShadow::SuspectRead>> own_suspect_reads_;
  /// Added when the kernel first reaches host-visible memory, where it might signal to the host.
  /// Cancelled at its end if it did not.
  mutable std::shared_ptr<Operation> host_edge_;
};

}  // namespace pitchwise::check
