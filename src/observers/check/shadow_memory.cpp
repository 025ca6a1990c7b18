#include "observers/check/shadow_memory.hpp"

#include "base/pages.hpp"

namespace pitchwise::check {
namespace {

constexpr std::size_t most_remembered = 1024;

Time release_time(const std::shared_ptr<AllocationShadow>& shadow) {
  return shadow->released ? shadow->released->time : ~Time{0};
}

}  // namespace

void ShadowMemory::add(const runtime::Allocation& allocation,
                       std::shared_ptr<AllocationShadow> shadow) {
  auto next = by_end_.upper_bound(allocation.start);
  while (next != by_end_.end() && next->second->bounds.low < allocation.end()) {
    next = by_end_.erase(next);
  }
  by_end_.emplace_hint(next, allocation.end(), shadow);
  allocation.shadow = {&owner_, std::move(shadow)};
}

void ShadowMemory::release(const runtime::Allocation& allocation, const LifetimeEvent& event,
                           Time oldest_launch) {
  const std::shared_ptr<AllocationShadow> shadow = of(allocation);
  if (!shadow) return;
  shadow->released = event;
  released_.push_back(shadow);
  // Work that was queued before a free may still read the memory, so the latest released shadows
  // keep their bitmaps of written bytes. Older ones are unlikely to need them.
  constexpr std::size_t most_bitmaps = 16;
  if (released_.size() > most_bitmaps)
    released_[released_.size() - 1 - most_bitmaps]->drop_bitmap();
  for (; released_.size() > most_remembered && release_time(released_.front()) < oldest_launch;
       released_.pop_front()) {
    bury(released_.front());
  }
}

// Neighbouring tombstones are joined, so there are about as many as other shadows.
void ShadowMemory::bury(const std::shared_ptr<AllocationShadow>& shadow) {
  const auto listed = by_end_.find(shadow->bounds.high);
  if (listed == by_end_.end() || listed->second != shadow) return;
  const auto next = by_end_.erase(listed);
  if (shadow->kind == runtime::Kind::registered) return;
  // Between blocks that were taken one after another: the red zone, and rounding up to a page.
  const std::size_t widest_gap = 4096 + base::page_size();
  Bounds bounds = shadow->bounds;
  std::shared_ptr<AllocationShadow> tombstone;
  if (next != by_end_.begin()) {
    const auto before = std::prev(next);
    if (before->second->is_tombstone && bounds.low - before->first <= widest_gap) {
      tombstone = before->second;
      bounds.low = tombstone->bounds.low;
      by_end_.erase(before);
    }
  }
  if (next != by_end_.end() && next->second->is_tombstone &&
      next->second->bounds.low - bounds.high <= widest_gap) {
    tombstone = next->second;
    bounds.high = next->first;
  }
  if (!tombstone) {
    tombstone =
        std::make_shared<AllocationShadow>(runtime::Allocation{.id = shadow->id}, LifetimeEvent{});
    tombstone->is_tombstone = true;
    tombstone->description = "memory that was freed long before";
    tombstone->note_all_written();
  }
  tombstone->bounds = bounds;
  tombstone->released = {0, release_time(shadow)};
  by_end_[bounds.high] = tombstone;
}

std::shared_ptr<AllocationShadow> ShadowMemory::of(const runtime::Allocation& allocation) const {
  return allocation.shadow.owner == &owner_ ? allocation.shadow.state : nullptr;
}

std::shared_ptr<AllocationShadow> ShadowMemory::at(Address address, Time time) const {
  const auto holds = [&](const AllocationShadow& shadow) {
    return shadow.bounds.meets({address, address + 1});
  };
  const auto next = by_end_.upper_bound(address);
  auto latest = next != by_end_.end() && holds(*next->second) ? next->second : nullptr;
  if (latest && latest->made.time < time) return latest;
  for (auto released = std::ranges::upper_bound(released_, time, {}, release_time);
       released != released_.end(); ++released) {
    if (holds(**released) && (*released)->made.time < time) return *released;
  }
  return latest;
}

std::pair<AllocationShadow*, AllocationShadow*> ShadowMemory::around(Address address) const {
  const auto next = by_end_.upper_bound(address);
  return {next == by_end_.begin() ? nullptr : std::prev(next)->second.get(),
          next == by_end_.end() ? nullptr : next->second.get()};
}

std::vector<std::shared_ptr<AllocationShadow>> ShadowMemory::live() const {
  std::vector<std::shared_ptr<AllocationShadow>> shadows;
  for (const auto& [end, shadow] : by_end_) {
    if (!shadow->released) shadows.push_back(shadow);
  }
  return shadows;
}

}  // namespace pitchwise::check
