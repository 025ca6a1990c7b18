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
  if (std::shared_ptr<AllocationShadow> shadow = shadow_memory_.of(*allocation))
    return add_allocation(std::move(shadow));
  extents_.push_back(
      {{allocation->start, allocation->end()}, nullptr, allocation->mappings != nullptr});
  sorted_ = false;
}

void AccessList::add_allocation(std::shared_ptr<AllocationShadow> shadow) {
  if (shadow->is_pageable()) return;
  extents_.push_back({shadow->bounds, shadow.get()});
  operation_.shadows.push_back(std::move(shadow));
  sorted_ = false;
}

template <class Visit>
void AccessList::visit_in(AllocationShadow& shadow, Box box, AccessorId accessor,
                          const Visit& visit) {
  if (!shadow.physical) return visit(shadow, box);
  operation_.mapped_accesses.push_back({&shadow, box, accessor});
  box.start += shadow.shift();
  visit(*shadow.physical, box);
}

template <class Visit>
void AccessList::split_by_mappings(const Box& box, AccessorId accessor, const Visit& visit) {
  // Bytes with no mapping make the command fail when it runs.
  std::shared_ptr<AllocationShadow> mapping = shadow_memory_.at(box.start, operation_.time);
  if (!mapping) return;
  if (box.end() > mapping->bounds.high) {
    for (const Box& half : box.halves(mapping->bounds.high))
      split_by_mappings(half, accessor, visit);
    return;
  }
  visit_in(*mapping, box, accessor, visit);
  if (operation_.shadows.empty() || operation_.shadows.back() != mapping)
    operation_.shadows.push_back(std::move(mapping));
}

template <class Visit>
void AccessList::split(const Box& box, AccessorId accessor, const Visit& visit) {
  const auto end_of = [](const Extent& extent) { return extent.bounds.high; };
  if (!std::exchange(sorted_, true)) std::ranges::sort(extents_, {}, end_of);
  const auto next = std::ranges::upper_bound(extents_, box.start, {}, end_of);
  if (next == extents_.end() || next->bounds.low >= box.end())
    return visit(*shadow_memory_.pageable(), box);
  const bool starts_inside = next->bounds.low <= box.start;
  if (starts_inside && box.end() <= next->bounds.high) {
    if (next->shadow != nullptr) visit_in(*next->shadow, box, accessor, visit);
    if (next->is_reserved_range) split_by_mappings(box, accessor, visit);
    return;
  }
  for (const Box& half : box.halves(starts_inside ? next->bounds.high : next->bounds.low))
    split(half, accessor, visit);
}

void AccessList::add(const Box& box, AccessorId accessor) {
  split(box, accessor, [&](AllocationShadow& shadow, const Box& part) {
    operation_.accesses.push_back({&shadow, part, accessor});
  });
}

bool AccessList::add(const plan::RegionRef& region, Side side, AccessorId accessor) {
  std::vector<Access>& accesses = operation_.accesses;
  bool is_host_visible = false;
  const auto append = [&](AllocationShadow& shadow, const Box& part) {
    is_host_visible = shadow.is_host_visible();
    Access* last = accesses.empty() ? nullptr : &accesses.back();
    if (last != nullptr && last->shadow == &shadow && last->accessor == accessor &&
        last->box.contiguous() && part.contiguous() && last->box.end() == part.start) {
      last->box.width += part.width;
    } else {
      accesses.push_back({&shadow, part, accessor});
    }
  };
  for_each_box(region, side, [&](const Box& box) { split(box, accessor, append); });
  return is_host_visible;
}

void AccessList::add_download(const plan::RegionRef& region, AccessorId accessor) {
  for_each_box(region, Side::source, [&](const Box& box) {
    split(box, accessor, [&](AllocationShadow& shadow, const Box& part) {
      if (!shadow.is_host_visible()) operation_.downloads.push_back({&shadow, part, accessor});
    });
  });
}

void list_accesses(const runtime::Command& command, bool with_sources, Operation& operation,
                   const ShadowMemory& shadow_memory, AccessorTable& accessors) {
  AccessList list(operation, shadow_memory);
  if (const auto* fill = std::get_if<runtime::Fill>(&command)) {
    list.add_allocation(fill->dst);
    list.add(fill->region.ref(), Side::destination,
             accessors.id_of(operation.caller, AccessType::write));
    return;
  }
  if (const auto* copy = std::get_if<runtime::Copy>(&command)) {
    operation.shadows.reserve(2);
    operation.accesses.reserve(2);
    list.add_allocation(copy->src);
    if (copy->dst != copy->src) list.add_allocation(copy->dst);
  } else if (const auto* copies = std::get_if<runtime::BatchCopy>(&command)) {
    operation.accesses.reserve(2 * copies->batch->regions.size());
    for (const runtime::AllocationRef& allocation : copies->allocations)
      list.add_allocation(allocation);
  } else {
    return;
  }
  const AccessorId reader = accessors.id_of(operation.caller, AccessType::read);
  const AccessorId writer = accessors.id_of(operation.caller, AccessType::write);
  // All sources come first, since consecutive accesses to one allocation are analysed together.
  for_each_region(command, [&](const plan::RegionRef& region) {
    if (with_sources) list.add(region, Side::source, reader);
  });
  const bool reads_device = std::ranges::any_of(
      operation.accesses, [](const Access& access) { return !access.shadow->is_host_visible(); });
  for_each_region(command, [&](const plan::RegionRef& region) {
    if (!list.add(region, Side::destination, writer) || !reads_device) return;
    if (operation.downloads.empty()) operation.downloads.reserve(operation.accesses.size());
    list.add_download(region, reader);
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
