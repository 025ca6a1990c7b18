#include "observers/check/tract.hpp"

#include <fmt/format.h>

#include <cstring>

#include "runtime/memory.hpp"

namespace pitchwise::check {
namespace {

constexpr char poison_byte = '\xdb';
// Poison takes real memory, which a larger buffer might never have needed.
constexpr std::size_t most_poisoned = std::size_t{256} << 20;

}  // namespace

Tract::Tract() : bounds{0, ~Address{0}}, description("pageable host memory"), coverage_(bounds) {
  coverage_.add_all();
}

Tract::Tract(const runtime::Allocation& allocation, Moment making)
    : id(allocation.id),
      kind(allocation.kind),
      bounds{allocation.start, allocation.end()},
      of_module(allocation.of_module),
      description(fmt::format("{} ({} bytes)", describe(allocation), allocation.size)),
      made(std::move(making)),
      coverage_(bounds),
      is_hosts_(allocation.host_may_touch()) {
  if (is_hosts() || of_module) coverage_.add_all();
}

std::optional<Address> Tract::origin() const {
  return is_pageable() ? std::nullopt : std::optional(bounds.low);
}

std::vector<Trail>& Tract::live_trails() {
  for (Trail& trail : trails_) {
    trail.reads.retire(trail.lane->retired());
    trail.writes.retire(trail.lane->retired());
  }
  // A few empty ones are kept for their room.
  constexpr std::size_t always_kept = 4;
  if (trails_.size() > always_kept) {
    std::erase_if(trails_,
                  [](const Trail& trail) { return trail.reads.empty() && trail.writes.empty(); });
  }
  return trails_;
}

Trail& Tract::trail_of(Lane& lane) {
  const auto found =
      std::ranges::find(trails_, &lane, [](const Trail& trail) { return trail.lane.get(); });
  return found != trails_.end() ? *found : trails_.emplace_back(Trail{lane.shared_from_this()});
}

void Tract::poison() {
  if (is_hosts() || of_module) return;
  if (bounds.high - bounds.low > most_poisoned) return coverage_.add_all();
  std::memset(reinterpret_cast<void*>(bounds.low), poison_byte, bounds.high - bounds.low);
  poisoned_ = true;
}

// Where the host has written some of the bytes, it cannot be told which.
bool Tract::shows_host_writes(const Box& box) {
  for (std::size_t row = 0; poisoned_ && row < box.rows * box.slices; ++row) {
    const std::string_view bytes(reinterpret_cast<const char*>(box.row(row)), box.width);
    if (bytes.find_first_not_of(poison_byte) == std::string_view::npos) continue;
    coverage_.add_all();
    return true;
  }
  return false;
}

bool Tract::any_written(const Box& box) { return coverage_.touches(box) || shows_host_writes(box); }

base::ShadowRange Tract::range_at(Address address) {
  const base::ShadowRange range = coverage_.range_at(address);
  const bool stale = range.kind == base::ShadowRange::Kind::unwritten && kernels_inside <= 1 &&
                     shows_host_writes(Box::of({range.low, range.high}));
  return stale ? coverage_.range_at(address) : range;
}

}  // namespace pitchwise::check
