// Virtual memory. The driver gives a whole reserved range as the allocation of an address, so the
// parts that an operand touches are looked up by themselves.
#pragma once

#include "backends/gpu/driver.hpp"
#include "backends/gpu/memory_map.hpp"
#include "base/pages.hpp"
#include "runtime/allocation.hpp"

namespace pitchwise::gpu {

struct MappedPart {
  plan::Bounds bytes;
  /// For the device of the current context.
  base::Protection protection;
};

/// Nothing if the driver knows no mapping that holds this byte.
std::optional<MappedPart> mapped_part_at(Address address);

/// It asks the driver once for each mapping, so it serves only one call. Its memory is scratch.
class Reservation final : public runtime::ForeignReservation {
 public:
  Reservation(ContextHandle context, const Range& range) : context_(context), range_(range) {}

  [[nodiscard]] MemorySpace space() const { return range_.space; }
  [[nodiscard]] std::string obstacle_to(const plan::RegionRef& region, plan::Side side) override;

 private:
  std::optional<MappedPart> part_at(Address address);
  std::optional<Address> first_barred(plan::Bounds bytes, plan::Side side);

  ContextHandle context_;
  Range range_;
  base::ScratchMap<Address, MappedPart> by_end_;
};

}  // namespace pitchwise::gpu
