// One launch as it runs: the memory that it may use, and what it has made of that.
#pragma once

#include <mutex>
#include <set>

#include "observers/check/accesses.hpp"
#include "observers/check/judge.hpp"

namespace pitchwise::check {

/// All but territory_at() is called under the mutex.
class KernelWatch final : public base::Watch {
 public:
  struct Scene {
    std::mutex& mutex;
    Atlas& atlas;
    Actors& actors;
    Judge& judge;
    Reports& reports;
  };

  KernelWatch(Scene scene, Track& track, Operation& launch)
      : scene_(scene), track_(track), launch_(launch) {}

  [[nodiscard]] base::ShadowRange range_at(std::uintptr_t address) const override;

  /// Gives the launch its accesses and flags, and reports its offences.
  void conclude(bool trusts_coverage);

 private:
  [[nodiscard]] std::shared_ptr<Tract> tract_at(Address address) const;
  [[nodiscard]] base::ShadowRange gap_at(Address address) const;
  void enter(const std::shared_ptr<Tract>& tract) const;
  ActorId actor_of(const base::AccessSite& site);
  void list_footprints();
  void report(const base::Violation& violation);
  void doubt(const base::Violation& unwritten);
  void note_writes();

  Scene scene_;
  Track& track_;
  Operation& launch_;
  mutable std::set<std::shared_ptr<Tract>> visited_;
  std::vector<std::pair<Tract*, Tract::Doubt>> own_doubts_;
  /// That the host has seen the kernel's signal, in case it gives one.
  mutable std::shared_ptr<Operation> lesson_;
};

}  // namespace pitchwise::check
