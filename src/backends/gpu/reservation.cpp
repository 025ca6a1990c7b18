#include "backends/gpu/reservation.hpp"

#include "runtime/mappings.hpp"

namespace pitchwise::gpu {

std::optional<MappedPart> mapped_part_at(Address address) {
  unsigned access = 0;
  std::size_t size = 0;
  Address start = 0;
  constexpr std::array attributes{16, 18, 19};  // CUpointer_attribute, for each of these
  std::array<void*, attributes.size()> values{&access, &size, &start};
  if (driver().cuPointerGetAttributes.attempt(attributes.size(), attributes.data(), values.data(),
                                              address) != runtime::Status::success ||
      address - start >= size) {
    return std::nullopt;
  }
  constexpr unsigned readable = 1;
  constexpr unsigned writable = 3;
  MappedPart part{{start, start + size}, base::Protection::none};
  if (access == readable) part.protection = base::Protection::read;
  if (access == writable) part.protection = base::Protection::read_write;
  return part;
}

std::optional<MappedPart> Reservation::part_at(Address address) {
  const auto next = by_end_.upper_bound(address);
  if (next != by_end_.end() && next->second.bytes.low <= address) return next->second;
  const InContext in_context(context_);
  const std::optional<MappedPart> part = mapped_part_at(address);
  if (part) by_end_.emplace_hint(next, part->bytes.high, *part);
  return part;
}

std::optional<Address> Reservation::first_barred(plan::Bounds bytes, plan::Side side) {
  for (Address next = std::max(bytes.low, range_.low); next < std::min(bytes.high, range_.high);) {
    const std::optional<MappedPart> part = part_at(next);
    // What kernels cannot reach goes to the driver, which may use another device's access.
    if (!part || (kernels_reach(space()) && part->protection < runtime::protection_for(side)))
      return next;
    next = part->bytes.high;
  }
  return std::nullopt;
}

std::string Reservation::obstacle_to(const plan::RegionRef& region, plan::Side side) {
  const std::optional<Address> barred = runtime::first_barred_byte(
      region, side, [&](plan::Bounds bytes) { return first_barred(bytes, side); });
  if (!barred) return {};
  const std::optional<MappedPart> part = part_at(*barred);
  return runtime::obstacle_at(*barred, part ? std::optional(part->protection) : std::nullopt);
}

}  // namespace pitchwise::gpu
