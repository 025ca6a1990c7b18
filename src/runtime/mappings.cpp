#include "runtime/mappings.hpp"

#include <fmt/format.h>

namespace pitchwise::runtime {

std::shared_ptr<Mapping> Mappings::find(plan::Bounds bytes) const {
  const auto next = by_end_.upper_bound(bytes.low);
  return next != by_end_.end() && next->second.start < bytes.high ? next->second.mapping : nullptr;
}

void Mappings::add(const std::shared_ptr<Mapping>& mapping) {
  const std::scoped_lock lock(mutex_);
  by_end_[mapping->allocation->end()] = {mapping, mapping->allocation->start,
                                         base::Protection::none};
}

void Mappings::remove(const Mapping& mapping) {
  const std::scoped_lock lock(mutex_);
  by_end_.erase(mapping.allocation->end());
  has_lost_access_ = true;
}

void Mappings::allow(const Mapping& mapping, base::Protection protection) {
  const std::scoped_lock lock(mutex_);
  const auto found = by_end_.find(mapping.allocation->end());
  if (found == by_end_.end()) return;
  if (protection < found->second.protection) has_lost_access_ = true;
  found->second.protection = protection;
}

std::optional<plan::Address> Mappings::first_barred(const plan::RegionRef& region,
                                                    plan::Side side) const {
  const auto needed =
      side == plan::Side::source ? base::Protection::read : base::Protection::read_write;
  const plan::Bounds bounds = region.bounds(side);
  const plan::Address end = std::min(bounds.high, range_.high);
  plan::Address next = std::max(bounds.low, range_.low);
  for (auto entry = by_end_.upper_bound(next);
       next < end && entry != by_end_.end() && entry->second.start <= next &&
       entry->second.protection >= needed;
       ++entry) {
    next = entry->first;
  }
  if (next >= end) return std::nullopt;
  if (region.axes.empty()) return next;
  // The hole may lie between rows.
  for (std::size_t step = 0; step < region.axes.back().extent; ++step) {
    if (const auto barred = first_barred(region.at_step(step), side)) return barred;
  }
  return std::nullopt;
}

std::string Mappings::obstacle_to(const plan::RegionRef& region, plan::Side side) const {
  const std::scoped_lock lock(mutex_);
  const std::optional<plan::Address> barred = first_barred(region, side);
  if (!barred) return {};
  const auto entry = by_end_.upper_bound(*barred);
  const char* state = "is not mapped";
  if (entry != by_end_.end() && entry->second.start <= *barred) {
    state = entry->second.protection == base::Protection::read
                ? "is mapped for reading only"
                : "is mapped, but no device has been given access";
  }
  return fmt::format("{:#x} {}", *barred, state);
}

std::string obstacle_to(const Word& word, plan::Side side) {
  if (!word.allocation || !word.allocation->mappings) return {};
  return word.allocation->mappings->obstacle_to({word.address, word.address, word.size, {}}, side);
}

}  // namespace pitchwise::runtime
