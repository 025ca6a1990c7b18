#include "observers/check/shadow_memory.hpp"

namespace pitchwise::check {
namespace {

constexpr std::size_t most_remembered = 1024;
constexpr std::size_t most_quarantined_bytes = std::size_t{16} << 20;

std::size_t size_of(const AllocationShadow& shadow) {
  return shadow.bounds.high - shadow.bounds.low;
}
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
  if (!allocation.pool && allocation.backing && allocation.size <= most_quarantined_bytes) {
    shadow->quarantined = allocation.backing;
    quarantined_bytes_ += allocation.size;
    quarantine_.push_back(shadow);
  }
  while (quarantined_bytes_ > most_quarantined_bytes || quarantine_.size() > most_remembered) {
    quarantined_bytes_ -= size_of(*quarantine_.front());
    quarantine_.front()->quarantined = nullptr;
    quarantine_.pop_front();
  }
  // Work that was queued before a free may still read the memory, so the latest released shadows
  // keep their bitmaps of written bytes. Older ones are unlikely to need them.
  constexpr std::size_t most_bitmaps = 16;
  if (released_.size() > most_bitmaps)
    released_[released_.size() - 1 - most_bitmaps]->drop_bitmap();
  for (; released_.size() > most_remembered && release_time(released_.front()) < oldest_launch;
       released_.pop_front()) {
    const auto listed = by_end_.find(released_.front()->bounds.high);
    if (listed != by_end_.end() && listed->second == released_.front()) by_end_.erase(listed);
  }
}

void ShadowMemory::end_quarantine() {
  for (const auto& shadow : std::exchange(quarantine_, {})) shadow->quarantined = nullptr;
  quarantined_bytes_ = 0;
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
