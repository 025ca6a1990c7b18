// One launch as it runs: the memory that it may use, and what it has made of that.
#pragma once

#include <mutex>
#include <set>

#include "observers/check/accesses.hpp"
#include "observers/check/stream_race_detector.hpp"

namespace pitchwise::check {

/// All but territory_at() is called under the mutex.
class KernelWatch final : public base::Watch {
 public:
  struct CheckerParts {
    std::mutex& mutex;
    ShadowMemory& shadow_memory;
    AccessorTable& accessors;
    StreamRaceDetector& detector;
    Reports& reports;
  };

  KernelWatch(CheckerParts checker, QueueState& queue, Operation& launch)
      : checker_(checker), queue_(queue), launch_(launch) {}

  [[nodiscard]] base::ShadowRange range_at(std::uintptr_t address) const override;

  /// Gives the launch its accesses and flags, and reports its offences.
  void conclude(bool knows_all_writes);

 private:
  [[nodiscard]] std::shared_ptr<AllocationShadow> shadow_at(Address address) const;
  [[nodiscard]] base::ShadowRange gap_at(Address address) const;
  void enter(const std::shared_ptr<AllocationShadow>& shadow) const;
  AccessorId accessor_of(const base::AccessSite& site);
  void list_footprints();
  void report(const base::Violation& violation);
  void note_suspect_read(const base::Violation& unwritten);
  void note_writes();

  CheckerParts checker_;
  QueueState& queue_;
  Operation& launch_;
  mutable std::set<std::shared_ptr<AllocationShadow>> reached_;
  std::vector<std::pair<AllocationShadow*, AllocationShadow::SuspectRead>> own_suspect_reads_;
  /// That the host has seen the kernel's signal, in case it gives one.
  mutable std::shared_ptr<Operation> host_edge_;
};

}  // namespace pitchwise::check
