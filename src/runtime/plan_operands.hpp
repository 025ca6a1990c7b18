// Finding the allocations of a plan for each of its runs, without going through its entries again.
#pragma once

#include "runtime/operands.hpp"

namespace pitchwise::runtime {

class PlanOperands {
 public:
  void reserve(std::size_t count) { entries_.reserve(count); }
  /// The plan's regions cannot stand in for its entries: one may join entries that lie in different
  /// allocations.
  void add_entry(const plan::RegionRef& entry) {
    entries_.push_back({entry.bounds(plan::Side::source), entry.bounds(plan::Side::destination)});
  }

  /// Under the runtime's lock. Throws Error, naming the entry, if one leaves its allocation. While
  /// the entries that shared an allocation in the last run still do, and none is pageable, the time
  /// depends only on the number of allocations.
  std::vector<AllocationRef> allocations_for(const plan::BatchPlan& plan, plan::Shift shift,
                                             AllocationLookup& lookup);

 private:
  /// The bounds, before any shift, of one side's operands in one allocation.
  struct Hull {
    plan::Side side;
    plan::Bounds bounds;

    [[nodiscard]] plan::Bounds shifted(plan::Shift shift) const;
  };

  [[nodiscard]] bool hulls_fit(plan::Shift shift, AllocationLookup& lookup) const;
  void find_hulls(plan::Shift shift, AllocationLookup& lookup);

  std::vector<std::array<plan::Bounds, 2>> entries_;  // by Side
  std::vector<Hull> hulls_;
  bool hulls_hold_all_ = false;
};

}  // namespace pitchwise::runtime
