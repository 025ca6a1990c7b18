#include "backends/gpu/memory_map.hpp"

#include "plan/parts.hpp"

namespace pitchwise::gpu {

using plan::Address;
using plan::Side;

void MemoryMap::add(const Range& range) {
  const auto next = std::ranges::upper_bound(ranges_, range.low, {}, &Range::high);
  if (next == ranges_.end() || next->low >= range.high) ranges_.insert(next, range);
}

Range MemoryMap::around(Address address) const {
  const auto next = std::ranges::upper_bound(ranges_, address, {}, &Range::high);
  if (next == ranges_.end())
    return {address, std::numeric_limits<Address>::max(), MemorySpace::pageable};
  return next->low <= address ? *next : Range{address, next->low, MemorySpace::pageable};
}

std::optional<Route> MemoryMap::route_of(const plan::BatchPlan& plan, plan::Shift shift) const {
  const Range from = around(plan.stats.sources.low + shift.src);
  const Range to = around(plan.stats.destinations.low + shift.dst);
  if (plan.stats.sources.high + shift.src > from.high ||
      plan.stats.destinations.high + shift.dst > to.high) {
    return std::nullopt;
  }
  return Route{from.space, to.space};
}

void MemoryMap::visit_parts(const plan::RegionRef& region, Visitor visit) const {
  const auto again = [&](const plan::RegionRef& part) { visit_parts(part, visit); };
  Route route{};
  for (const Side side : {Side::source, Side::destination}) {
    const plan::Bounds bounds = region.bounds(side);
    const Range range = around(bounds.low);
    if (bounds.high <= range.high) {
      (side == Side::source ? route.from : route.to) = range.space;
    } else if (range.high - bounds.low < region.width) {
      return plan::cut_rows(region, range.high - bounds.low, again);
    } else {
      const auto widest = std::ranges::max_element(region.axes, {}, [&](const plan::Axis& axis) {
        return base::magnitude(axis.stride(side));
      });
      return plan::cut_axis(region, static_cast<std::size_t>(widest - region.axes.begin()), again);
    }
  }
  visit(region, route);
}

}  // namespace pitchwise::gpu
