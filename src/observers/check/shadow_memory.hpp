// The checker's shadow of each allocation, by address: all live ones, the latest released ones,
// and tombstones for the rest.
#pragma once

#include <deque>

#include "observers/check/allocation_shadow.hpp"

namespace pitchwise::check {

class ShadowMemory {
 public:
  explicit ShadowMemory(const Checker& owner) : owner_(owner) {}

  void add(const runtime::Allocation& allocation, std::shared_ptr<AllocationShadow> shadow);
  /// `oldest_launch` is when the oldest unfinished kernel was submitted. Shadows released since
  /// then are kept, because that kernel may still use their addresses.
  void release(const runtime::Allocation& allocation, const LifetimeEvent& event,
               Time oldest_launch);

  /// Null for memory that is not the program's own, such as a staging buffer or a GPU's.
  [[nodiscard]] std::shared_ptr<AllocationShadow> of(const runtime::Allocation& allocation) const;
  [[nodiscard]] const std::shared_ptr<AllocationShadow>& pageable() const { return pageable_; }

  /// The allocation that held an address at `time`; failing that, the latest one there, or null.
  [[nodiscard]] std::shared_ptr<AllocationShadow> at(Address address, Time time) const;
  /// For an address in no allocation: the nearest allocations below and above it, or null.
  [[nodiscard]] std::pair<AllocationShadow*, AllocationShadow*> around(Address address) const;

  [[nodiscard]] std::vector<std::shared_ptr<AllocationShadow>> live() const;

 private:
  void bury(const std::shared_ptr<AllocationShadow>& shadow);

  const Checker& owner_;

  std::shared_ptr<AllocationShadow> pageable_ = std::make_shared<AllocationShadow>();
  /// By end address. The allocations do not overlap.
  std::map<Address, std::shared_ptr<AllocationShadow>> by_end_;
  /// Oldest release first.
  std::deque<std::shared_ptr<AllocationShadow>> released_;
};

}  // namespace pitchwise::check
