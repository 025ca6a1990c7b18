// Finding the allocations that a command touches, and holding it within them.
#pragma once

#include <map>

#include "plan/pitched.hpp"
#include "runtime/array.hpp"
#include "runtime/command.hpp"

namespace pitchwise::runtime {

/// What the caller says an operand is.
enum class Claim : std::uint8_t {
  anything,  ///< an address that the runtime does not know is taken for pageable memory
  host,      ///< the same, but a checker objects to device memory
  device,    ///< it must be known
  /// HIP goes by look-up, so an unknown address passes if it is mapped and the other end,
  /// which is bound after the source, is known.
  device_or_mapped,
};

constexpr bool names_device(Claim claim) { return claim >= Claim::device; }

/// Throws Error, naming `field`, unless the handle is that of a live array.
const Array& array_for(Handle handle, const char* field);
[[noreturn]] void refuse_array(Handle handle, const char* field);

/// Where the operands of one call are looked up. Without one, that is among the live allocations.
class Directory {
 public:
  virtual ~Directory() = default;

  /// The allocation that holds this byte, or null.
  virtual Hold at(plan::Address address) = 0;
  /// As is_reserved().
  [[nodiscard]] virtual bool reserves(plan::Bounds range) const = 0;
  virtual const Array& array(Handle handle, const char* field) { return array_for(handle, field); }
};

/// The live allocations, and those that the caller has from a device's driver. Throws Error for one
/// that the device cannot reach.
class DeviceDirectory final : public Directory {
 public:
  explicit DeviceDirectory(Device& device) : device_(device) {}

  Hold at(plan::Address address) override;
  [[nodiscard]] bool reserves(plan::Bounds range) const override;

 private:
  Device& device_;
  std::map<plan::Address, Hold> foreign_by_end_;
};

/// The two ends of one copy. Members throw Error for an operand that leaves its allocation, or
/// lies in one that was freed.
class Operands {
 public:
  Operands() = default;
  explicit Operands(Directory* directory) : directory_(directory) {}

  /// The allocation is the one that holds `base`, before any offset.
  void bind(plan::Side side, Claim claim, plan::Address base, const plan::Placed& placed,
            const plan::Extent& extent);
  void bind_span(plan::Side side, Claim claim, plan::Address start, std::size_t size) {
    bind(side, claim, start, {start, 0, 0}, {size, 1, 1});
  }
  void bind(plan::Side side, const plan::RegionRef& region);
  void bind(const plan::RegionRef& region) {
    bind(plan::Side::source, region);
    bind(plan::Side::destination, region);
  }

  /// Places a box at byte `x` of row `y` of slice `z`.
  plan::Placed bind(plan::Side side, const Array& array, std::size_t x, std::size_t y,
                    std::size_t z, const plan::Extent& extent);

  [[nodiscard]] const Array& array(plan::Side side, Handle handle) const;

  /// Null for pageable memory.
  [[nodiscard]] const Hold& operator[](plan::Side side) const { return holds_[index(side)]; }

  Copy into_copy(const plan::RegionRef& region) && {
    return {Box(region), std::move(holds_[0]), std::move(holds_[1])};
  }

 private:
  static std::size_t index(plan::Side side) { return side == plan::Side::source ? 0 : 1; }
  const Allocation* find(plan::Side side, Claim claim, plan::Address base, plan::Bounds bounds);

  Directory* directory_ = nullptr;
  std::array<Hold, 2> holds_;
  Claim source_claim_ = Claim::anything;
};

/// Checks that the word of a wait or write is aligned and lies in memory that the device can reach.
Word word_at(plan::Address address, std::size_t size, Claim claim, Directory* directory = nullptr);

}  // namespace pitchwise::runtime
