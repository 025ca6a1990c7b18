#include "observers/check/accesses.hpp"

#include <set>

namespace pitchwise::check {

namespace {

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

}  // namespace

void AccessList::know(const runtime::AllocationRef& hold) {
  if (!hold) return;
  if (const std::shared_ptr<Tract> tract = atlas_.of(*hold)) return know(tract);
  known_.push_back({{hold->start, hold->end()}, nullptr});
  sorted_ = false;
}

void AccessList::know(const std::shared_ptr<Tract>& tract) {
  if (tract->is_pageable()) return;
  known_.push_back({tract->bounds, tract.get()});
  operation_.tracts.push_back(tract);
  sorted_ = false;
}

void AccessList::add(const Box& box, ActorId actor) {
  const auto end_of = [](const Known& known) { return known.bounds.high; };
  if (!std::exchange(sorted_, true)) std::ranges::sort(known_, {}, end_of);
  const auto next = std::ranges::upper_bound(known_, box.start, {}, end_of);
  if (next == known_.end() || next->bounds.low >= box.end()) {
    return operation_.accesses.push_back({atlas_.pageable().get(), box, actor});
  }
  const bool starts_inside = next->bounds.low <= box.start;
  if (starts_inside && box.end() <= next->bounds.high) {
    if (next->tract != nullptr) operation_.accesses.push_back({next->tract, box, actor});
    return;
  }
  for (const Box& half : box.halves(starts_inside ? next->bounds.high : next->bounds.low)) {
    add(half, actor);
  }
}

void AccessList::add(const plan::RegionRef& region, Side side, ActorId actor) {
  for_each_box(region, side, [&](const Box& box) { add(box, actor); });
}

void list_accesses(const runtime::Command& command, bool with_sources, Operation& operation,
                   const Atlas& atlas, Actors& actors) {
  AccessList list(operation, atlas);
  if (const auto* fill = std::get_if<runtime::Fill>(&command)) {
    list.know(fill->dst);
    return list.add(fill->region.ref(), Side::destination,
                    actors.id_of({operation.caller, Act::write}));
  }
  if (const auto* copy = std::get_if<runtime::Copy>(&command)) {
    operation.tracts.reserve(2);
    operation.accesses.reserve(3);
    list.know(copy->src);
    if (copy->dst != copy->src) list.know(copy->dst);
  } else if (const auto* copies = std::get_if<runtime::BatchCopy>(&command)) {
    operation.accesses.reserve((2 * copies->batch->regions.size()) + 1);
    for (const runtime::AllocationRef& hold : copies->allocations) list.know(hold);
  } else {
    return;
  }
  const ActorId reader = actors.id_of({operation.caller, Act::read});
  const ActorId writer = actors.id_of({operation.caller, Act::write});
  std::vector<Access>& accesses = operation.accesses;
  // All sources come first, since the accesses of one tract are judged together.
  for_each_region(command, [&](const plan::RegionRef& region) {
    if (with_sources) list.add(region, Side::source, reader);
  });
  const bool reads_device =
      std::ranges::any_of(accesses, [](const Access& access) { return !access.tract->is_hosts(); });
  for_each_region(command, [&](const plan::RegionRef& region) {
    const std::size_t first_write = accesses.size();
    list.add(region, Side::destination, writer);
    if (!reads_device || first_write == accesses.size() || !accesses.back().tract->is_hosts())
      return;
    // The source is listed once more, to be moved to the downloads.
    const auto written = static_cast<std::ptrdiff_t>(accesses.size());
    list.add(region, Side::source, reader);
    std::copy_if(accesses.begin() + written, accesses.end(),
                 std::back_inserter(operation.downloads),
                 [](const Access& access) { return !access.tract->is_hosts(); });
    accesses.erase(accesses.begin() + written, accesses.end());
  });
}

void list_sources(const plan::RegionList& regions, ActorId actor, Operation& operation,
                  const Atlas& atlas) {
  AccessList list(operation, atlas);
  std::set<const Tract*> known;
  for (std::size_t index = 0; index < regions.size(); ++index) {
    const Bounds bounds = regions[index].bounds(Side::source);
    for (const Address address : {bounds.low, bounds.high - 1}) {
      const std::shared_ptr<Tract> tract = atlas.at(address, operation.time);
      if (tract && !tract->released && known.insert(tract.get()).second) list.know(tract);
    }
  }
  for (std::size_t index = 0; index < regions.size(); ++index) {
    list.add(regions[index], Side::source, actor);
  }
}

}  // namespace pitchwise::check
