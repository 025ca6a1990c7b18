#include "runtime/plan_operands.hpp"

#include <unordered_map>

#include "runtime/batch.hpp"
#include "runtime/mappings.hpp"

namespace pitchwise::runtime {

using plan::Side;

plan::Bounds PlanOperands::Hull::shifted(plan::Shift shift) const {
  const plan::Address by = side == Side::source ? shift.src : shift.dst;
  return {bounds.low + by, bounds.high + by};
}

bool PlanOperands::hulls_fit(plan::Shift shift, AllocationLookup& lookup) const try {
  return hulls_hold_all_ && std::ranges::all_of(hulls_, [&](const Hull& hull) {
           const plan::Bounds bounds = hull.shifted(shift);
           const AllocationRef allocation = lookup.at(bounds.low);
           return allocation && bounds.high <= allocation->end();
         });
} catch (const Error&) {
  return false;  // find_hulls() names the entry
}

void PlanOperands::find_hulls(plan::Shift shift, AllocationLookup& lookup) {
  hulls_.clear();
  hulls_hold_all_ = false;
  bool any_pageable = false;
  Operands operands(lookup);
  std::array<std::unordered_map<const Allocation*, std::size_t>, 2> hull_in;
  std::array<std::pair<const Allocation*, std::size_t>, 2> last{};
  for (std::size_t index = 0; index < entries_.size(); ++index) {
    for (const Side side : {Side::source, Side::destination}) {
      const auto end = static_cast<std::size_t>(side);
      const Hull own{side, entries_[index][end]};
      if (own.bounds.low == own.bounds.high) break;
      base::for_entry(index, [&] { operands.bind_hull(side, own.shifted(shift)); });
      const Allocation* allocation = operands[side].get();
      if (allocation == nullptr) {
        any_pageable = true;
        continue;
      }
      if (allocation != last[end].first) {
        const auto [found, is_new] = hull_in[end].emplace(allocation, hulls_.size());
        if (is_new) hulls_.push_back(own);
        last[end] = *found;
      }
      hulls_[last[end].second].bounds.include(own.bounds);
    }
  }
  hulls_hold_all_ = !any_pageable;
}

std::vector<AllocationRef> PlanOperands::allocations_for(const plan::BatchPlan& plan,
                                                         plan::Shift shift,
                                                         AllocationLookup& lookup) {
  if (!hulls_fit(shift, lookup)) find_hulls(shift, lookup);
  AllocationSet allocations;
  for (const Hull& hull : hulls_) {
    const plan::Bounds bounds = hull.shifted(shift);
    const AllocationRef allocation = lookup.at(bounds.low);
    allocations.add(hull.side, allocation);
    const plan::RegionRef whole{bounds.low, bounds.low, bounds.high - bounds.low, {}};
    if (!allocation || obstacle_to(*allocation, whole, hull.side).empty()) continue;
    for (std::size_t index = 0; index < plan.regions.size(); ++index) {
      check_mapped(*allocation, shift(plan.regions[index]), hull.side);
    }
  }
  return std::move(allocations).take();
}

}  // namespace pitchwise::runtime
