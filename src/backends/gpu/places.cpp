#include "backends/gpu/places.hpp"

#include "plan/parts.hpp"

namespace pitchwise::gpu {

using plan::Address;
using plan::Side;

void Places::add(const Range& range) {
  const auto next = std::ranges::upper_bound(ranges_, range.low, {}, &Range::high);
  if (next == ranges_.end() || next->low >= range.high) ranges_.insert(next, range);
}

Range Places::around(Address address) const {
  const auto next = std::ranges::upper_bound(ranges_, address, {}, &Range::high);
  if (next == ranges_.end()) return {address, std::numeric_limits<Address>::max(), Place::pageable};
  return next->low <= address ? *next : Range{address, next->low, Place::pageable};
}

std::optional<Route> Places::route_of(const plan::BatchPlan& plan, plan::Shift shift) const {
  const Range from = around(plan.survey.sources.low + shift.src);
  const Range to = around(plan.survey.destinations.low + shift.dst);
  if (plan.survey.sources.high + shift.src > from.high ||
      plan.survey.destinations.high + shift.dst > to.high) {
    return std::nullopt;
  }
  return Route{from.place, to.place};
}

void Places::for_each(const plan::BatchPlan& plan, plan::Shift shift, Visitor visit) const {
  const std::optional<Route> route = route_of(plan, shift);
  for (std::size_t index = 0; index < plan.regions.size(); ++index) {
    const plan::RegionRef region = shift(plan.regions[index]);
    route ? visit(region, *route) : visit_parts(region, visit);
  }
}

void Places::visit_parts(const plan::RegionRef& region, Visitor visit) const {
  const auto again = [&](const plan::RegionRef& part) { visit_parts(part, visit); };
  Route route{};
  for (const Side side : {Side::source, Side::destination}) {
    const plan::Bounds bounds = region.bounds(side);
    const Range range = around(bounds.low);
    if (bounds.high <= range.high) {
      (side == Side::source ? route.from : route.to) = range.place;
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
