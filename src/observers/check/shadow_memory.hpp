// Tracts by address: the live ones, and the latest that have ended.
#pragma once

#include "observers/check/allocation_shadow.hpp"

namespace pitchwise::check {

class ShadowMemory {
 public:
  explicit ShadowMemory(const Checker& owner) : owner_(owner) {}

  void add(const runtime::Allocation& allocation, std::shared_ptr<AllocationShadow> shadow);
  /// No kernel that is yet to run was submitted before `oldest_launch`.
  void release(const runtime::Allocation& allocation, const LifetimeEvent& event,
               Time oldest_launch);

  void end_quarantine();

  /// Null for memory that is not the program's own, such as a staging buffer or a GPU's.
  [[nodiscard]] std::shared_ptr<AllocationShadow> of(const runtime::Allocation& allocation) const;
  [[nodiscard]] const std::shared_ptr<AllocationShadow>& pageable() const { return pageable_; }

  /// The one that work submitted at `time` means by an address; else the latest there, or null.
  [[nodiscard]] std::shared_ptr<AllocationShadow> at(Address address, Time time) const;
  /// The nearest that end at or before an address which none holds, and that start after it.
  [[nodiscard]] std::pair<AllocationShadow*, AllocationShadow*> around(Address address) const;

  [[nodiscard]] std::vector<std::shared_ptr<AllocationShadow>> live() const;

 private:
  const Checker& owner_;

  std::shared_ptr<AllocationShadow> pageable_ = std::make_shared<AllocationShadow>();
  /// They do not overlap.
  std::map<Address, std::shared_ptr<AllocationShadow>> by_end_;
  /// In the order of their ends.
  std::deque<std::shared_ptr<AllocationShadow>> released_;
  std::deque<std::shared_ptr<AllocationShadow>> quarantine_;
  std::size_t quarantined_bytes_ = 0;
};

}  // namespace pitchwise::check
