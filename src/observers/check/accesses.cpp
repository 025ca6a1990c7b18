#include "observers/check/accesses.hpp"

#include <set>

namespace pitchwise::check {

using plan::Side;

void for_each_region(const runtime::Command& command,
                     base::FunctionRef<const plan::RegionRef&> visit) {
  if (const auto* copy = std::get_if<runtime::Copy>(&command)) visit(copy->region.ref());
  if (const auto* copies = std::get_if<runtime::BatchCopy>(&command)) {
    const plan::RegionList& regions = copies->batch->regions;
    for (std::size_t index = 0; index < regions.size(); ++index)
      visit(copies->shift(regions[index]));
  }
}

void AccessList::add_allocation(const runtime::AllocationRef& allocation) {
  if (!allocation) return;
  if (const std::shared_ptr<AllocationShadow> shadow = shadow_memory_.of(*allocation))
    return add_allocation(shadow);
  extents_.push_back({{allocation->start, allocation->end()}, nullptr});
  sorted_ = false;
}

void AccessList::add_allocation(const std::shared_ptr<AllocationShadow>& shadow) {
  if (shadow->is_pageable()) return;
  extents_.push_back({shadow->bounds, shadow.get()});
  operation_.shadows.push_back(shadow);
  sorted_ = false;
}

void AccessList::add(const Box& box, AccessorId accessor) {
  const auto end_of = [](const Extent& extent) { return extent.bounds.high; };
  if (!std::exchange(sorted_, true)) std::ranges::sort(extents_, {}, end_of);
  const auto next = std::ranges::upper_bound(extents_, box.start, {}, end_of);
  if (next == extents_.end() || next->bounds.low >= box.end()) {
    return operation_.accesses.push_back({shadow_memory_.pageable().get(), box, accessor});
  }
  const bool starts_inside = next->bounds.low <= box.start;
  if (starts_inside && box.end() <= next->bounds.high) {
    if (next->shadow != nullptr) operation_.accesses.push_back({next->shadow, box, accessor});
    return;
  }
  for (const Box& half : box.halves(starts_inside ? next->bounds.high : next->bounds.low)) {
    add(half, accessor);
  }
}

void AccessList::add(const plan::RegionRef& region, Side side, AccessorId accessor) {
  for_each_box(region, side, [&](const Box& box) { add(box, accessor); });
}

void list_accesses(const runtime::Command& command, bool with_sources, Operation& operation,
                   const ShadowMemory& shadow_memory, AccessorTable& accessors) {
  AccessList list(operation, shadow_memory);
  if (const auto* fill = std::get_if<runtime::Fill>(&command)) {
    list.add_allocation(fill->dst);
    return list.add(fill->region.ref(), Side::destination,
                    accessors.id_of({operation.caller, AccessType::write}));
  }
  if (const auto* copy = std::get_if<runtime::Copy>(&command)) {
    operation.shadows.reserve(2);
    operation.accesses.reserve(3);
    list.add_allocation(copy->src);
    if (copy->dst != copy->src) list.add_allocation(copy->dst);
  } else if (const auto* copies = std::get_if<runtime::BatchCopy>(&command)) {
    operation.accesses.reserve((2 * copies->batch->regions.size()) + 1);
    for (const runtime::AllocationRef& allocation : copies->allocations)
      list.add_allocation(allocation);
  } else {
    return;
  }
  const AccessorId reader = accessors.id_of({operation.caller, AccessType::read});
  const AccessorId writer = accessors.id_of({operation.caller, AccessType::write});
  std::vector<Access>& accesses = operation.accesses;
  // All sources come first, since consecutive accesses to one allocation are analysed together.
  for_each_region(command, [&](const plan::RegionRef& region) {
    if (with_sources) list.add(region, Side::source, reader);
  });
  const bool reads_device = std::ranges::any_of(
      accesses, [](const Access& access) { return !access.shadow->is_host_visible(); });
  for_each_region(command, [&](const plan::RegionRef& region) {
    const std::size_t first_write = accesses.size();
    list.add(region, Side::destination, writer);
    if (!reads_device || first_write == accesses.size() ||
        !accesses.back().shadow->is_host_visible())
      return;
    // A copy from the device to the host: list its source again, and move that to `downloads`.
    const auto written = static_cast<std::ptrdiff_t>(accesses.size());
    list.add(region, Side::source, reader);
    std::copy_if(accesses.begin() + written, accesses.end(),
                 std::back_inserter(operation.downloads),
                 [](const Access& access) { return !access.shadow->is_host_visible(); });
    accesses.erase(accesses.begin() + written, accesses.end());
  });
}

void list_sources(const plan::RegionList& regions, AccessorId accessor, Operation& operation,
                  const ShadowMemory& shadow_memory) {
  AccessList list(operation, shadow_memory);
  std::set<const AllocationShadow*> known;
  for (std::size_t index = 0; index < regions.size(); ++index) {
    const Bounds bounds = regions[index].bounds(Side::source);
    for (const Address address : {bounds.low, bounds.high - 1}) {
      const std::shared_ptr<AllocationShadow> shadow = shadow_memory.at(address, operation.time);
      if (shadow && !shadow->released && known.insert(shadow.get()).second)
        list.add_allocation(shadow);
    }
  }
  for (std::size_t index = 0; index < regions.size(); ++index) {
    list.add(regions[index], Side::source, accessor);
  }
}

}  // namespace pitchwise::check
