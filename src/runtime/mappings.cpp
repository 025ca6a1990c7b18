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

std::optional<plan::Address> Mappings::first_barred(plan::Bounds bytes, plan::Side side) const {
  const plan::Address end = std::min(bytes.high, range_.high);
  plan::Address next = std::max(bytes.low, range_.low);
  for (auto entry = by_end_.upper_bound(next);
       next < end && entry != by_end_.end() && entry->second.start <= next &&
       entry->second.protection >= protection_for(side);
       ++entry) {
    next = entry->first;
  }
  return next < end ? std::optional(next) : std::nullopt;
}

std::string Mappings::obstacle_to(const plan::RegionRef& region, plan::Side side) const {
  const std::scoped_lock lock(mutex_);
  const std::optional<plan::Address> barred = first_barred_byte(
      region, side, [&](plan::Bounds bytes) { return first_barred(bytes, side); });
  if (!barred) return {};
  const auto entry = by_end_.upper_bound(*barred);
  const bool is_mapped = entry != by_end_.end() && entry->second.start <= *barred;
  return obstacle_at(*barred, is_mapped ? std::optional(entry->second.protection) : std::nullopt);
}

std::string obstacle_at(plan::Address byte, std::optional<base::Protection> protection) {
  if (!protection) return fmt::format("{:#x} is not mapped", byte);
  return fmt::format("{:#x} is mapped{}", byte,
                     protection == base::Protection::read
                         ? " for reading only"
                         : ", but no device has been given access");
}

std::string obstacle_to(const Allocation& allocation, const plan::RegionRef& region,
                        plan::Side side) {
  if (allocation.mappings) return allocation.mappings->obstacle_to(region, side);
  return allocation.reservation ? allocation.reservation->obstacle_to(region, side) : "";
}

std::string obstacle_to(const Word& word, plan::Side side) {
  if (!word.allocation || !word.allocation->mappings) return {};
  return word.allocation->mappings->obstacle_to({word.address, word.address, word.size, {}}, side);
}

}  // namespace pitchwise::runtime
