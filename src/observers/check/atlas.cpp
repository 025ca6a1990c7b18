#include "observers/check/atlas.hpp"

namespace pitchwise::check {
namespace {

constexpr std::size_t most_remembered = 1024;
constexpr std::size_t most_quarantined_bytes = std::size_t{16} << 20;

std::size_t size_of(const Tract& tract) { return tract.bounds.high - tract.bounds.low; }
Time end_of(const std::shared_ptr<Tract>& tract) {
  return tract->released ? tract->released->time : ~Time{0};
}

}  // namespace

void Atlas::add(const runtime::Allocation& allocation, std::shared_ptr<Tract> tract) {
  auto next = by_end_.upper_bound(allocation.start);
  while (next != by_end_.end() && next->second->bounds.low < allocation.end()) {
    next = by_end_.erase(next);
  }
  by_end_.emplace_hint(next, allocation.end(), tract);
  allocation.shadow = {&owner_, std::move(tract)};
}

void Atlas::release(const runtime::Allocation& allocation, const Moment& moment,
                    Time oldest_launch) {
  const std::shared_ptr<Tract> tract = of(allocation);
  if (!tract) return;
  tract->released = moment;
  dead_.push_back(tract);
  if (!allocation.pool && allocation.backing && allocation.size <= most_quarantined_bytes) {
    tract->quarantined = allocation.backing;
    quarantined_bytes_ += allocation.size;
    quarantine_.push_back(tract);
  }
  while (quarantined_bytes_ > most_quarantined_bytes || quarantine_.size() > most_remembered) {
    quarantined_bytes_ -= size_of(*quarantine_.front());
    quarantine_.front()->quarantined = nullptr;
    quarantine_.pop_front();
  }
  // Work that was queued before a free may still read the memory, but hardly after so many more.
  constexpr std::size_t most_bitmaps = 16;
  if (dead_.size() > most_bitmaps) dead_[dead_.size() - 1 - most_bitmaps]->shed_bitmap();
  for (; dead_.size() > most_remembered && end_of(dead_.front()) < oldest_launch;
       dead_.pop_front()) {
    const auto listed = by_end_.find(dead_.front()->bounds.high);
    if (listed != by_end_.end() && listed->second == dead_.front()) by_end_.erase(listed);
  }
}

void Atlas::end_quarantine() {
  for (const auto& tract : std::exchange(quarantine_, {})) tract->quarantined = nullptr;
  quarantined_bytes_ = 0;
}

std::shared_ptr<Tract> Atlas::of(const runtime::Allocation& allocation) const {
  return allocation.shadow.owner == &owner_ ? allocation.shadow.state : nullptr;
}

std::shared_ptr<Tract> Atlas::at(Address address, Time time) const {
  const auto holds = [&](const Tract& tract) { return tract.bounds.meets({address, address + 1}); };
  const auto next = by_end_.upper_bound(address);
  auto latest = next != by_end_.end() && holds(*next->second) ? next->second : nullptr;
  if (latest && latest->made.time < time) return latest;
  for (auto dead = std::ranges::upper_bound(dead_, time, {}, end_of); dead != dead_.end(); ++dead) {
    if (holds(**dead) && (*dead)->made.time < time) return *dead;
  }
  return latest;
}

std::pair<Tract*, Tract*> Atlas::around(Address address) const {
  const auto next = by_end_.upper_bound(address);
  return {next == by_end_.begin() ? nullptr : std::prev(next)->second.get(),
          next == by_end_.end() ? nullptr : next->second.get()};
}

std::vector<std::shared_ptr<Tract>> Atlas::live() const {
  std::vector<std::shared_ptr<Tract>> tracts;
  for (const auto& [end, tract] : by_end_) {
    if (!tract->released) tracts.push_back(tract);
  }
  return tracts;
}

}  // namespace pitchwise::check
