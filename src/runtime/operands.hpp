// Finding the allocations that a command touches, and holding it within them.
#pragma once

#include <map>

#include "plan/pitched.hpp"
#include "runtime/allocation_table.hpp"
#include "runtime/command.hpp"

namespace pitchwise::runtime {

/// What the caller says an operand is.
enum class DeclaredMemory : std::uint8_t {
  anything,  ///< an address that the runtime does not know is taken for pageable memory
  host,      ///< the same, but a checker objects to device memory
  device,    ///< it must be known
  /// HIP infers the type from the address. An unknown one passes if it is mapped and the other end
  /// is known.
  device_or_mapped,
};

constexpr bool names_device(DeclaredMemory claim) { return claim >= DeclaredMemory::device; }

/// The native API's look-up: the live allocations of all back ends, and those that the caller has
/// from a device's driver. Throws Error for one that the device cannot reach.
class DeviceLookup final : public AllocationLookup {
 public:
  explicit DeviceLookup(Device& device) : device_(device) {}

  AllocationRef at(plan::Address address) override;
  [[nodiscard]] bool reserves(plan::Bounds range) const override;
  const Array* array(Handle handle) override { return arrays(Api::native).find(handle).get(); }

 private:
  Device& device_;
  std::map<plan::Address, AllocationRef> foreign_by_end_;
};

/// The two ends of one copy. Members throw Error for an operand that leaves its allocation, or
/// lies in one that was freed.
class Operands {
 public:
  explicit Operands(AllocationLookup& lookup) : lookup_(lookup) {}

  /// The allocation is the one that holds `base`, before any offset.
  void bind(plan::Side side, DeclaredMemory claim, plan::Address base, const plan::Placed& placed,
            const plan::Extent& extent);
  void bind_span(plan::Side side, DeclaredMemory claim, plan::Address start, std::size_t size) {
    bind(side, claim, start, {start, 0, 0}, {size, 1, 1});
  }
  void bind(plan::Side side, const plan::RegionRef& region);
  [[gnu::always_inline]] void bind(const plan::RegionRef& region) {
    if (hold(region.bounds(plan::Side::source), region.bounds(plan::Side::destination))) {
      source_claim_ = DeclaredMemory::anything;
      return;
    }
    bind(plan::Side::source, region);
    bind(plan::Side::destination, region);
  }
  /// Whether the allocations that were bound last hold these bytes, and have memory for them all.
  [[nodiscard]] bool hold(plan::Bounds source, plan::Bounds destination) const {
    return plain_[0].holds(source) && plain_[1].holds(destination);
  }
  /// For a range that holds an operand, and may also hold bytes that are not mapped.
  void bind_hull(plan::Side side, plan::Bounds bounds);

  /// Places a box at byte `x` of row `y` of slice `z`.
  plan::Placed bind(plan::Side side, const Array& array, std::size_t x, std::size_t y,
                    std::size_t z, const plan::Extent& extent);

  /// Throws Error unless the handle is that of a live array.
  [[nodiscard]] const Array& array(plan::Side side, Handle handle) const;

  /// Null for pageable memory.
  [[nodiscard]] const AllocationRef& operator[](plan::Side side) const {
    return allocations_[index(side)];
  }

  Copy into_copy(const plan::RegionRef& region) && {
    return {CompactRegion(region), std::move(allocations_[0]), std::move(allocations_[1])};
  }

 private:
  static std::size_t index(plan::Side side) { return side == plan::Side::source ? 0 : 1; }
  const Allocation* find(plan::Side side, DeclaredMemory claim, plan::Address base,
                         plan::Bounds bounds);

  AllocationLookup& lookup_;
  std::array<AllocationRef, 2> allocations_;
  /// The bounds of those, if nothing within them needs a further check.
  std::array<plan::Bounds, 2> plain_;
  DeclaredMemory source_claim_ = DeclaredMemory::anything;
};

/// Throws Error if an operand touches bytes of a sparse allocation that do not allow it. Messages
/// call the operand `name`, or else by its side.
void check_mapped(const Allocation& range, const plan::RegionRef& region, plan::Side side,
                  const char* name = nullptr);

/// Checks that the word of a wait or write is aligned and lies in memory that the device can reach.
Word word_at(plan::Address address, std::size_t size, DeclaredMemory claim,
             AllocationLookup& lookup);

}  // namespace pitchwise::runtime
