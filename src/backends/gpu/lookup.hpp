// The operands of one C call, as the driver knows them. It needs no lock, and its memory is
// scratch.
#pragma once

#include "backends/gpu/card.hpp"
#include "backends/gpu/reservation.hpp"
#include "runtime/operands.hpp"

namespace pitchwise::gpu {

/// Thrown for an array whose elements have no size of their own, such as compressed or planar ones.
/// Only the driver can check such a copy.
struct OpaqueArray : std::exception {};

/// With no reservation yet.
runtime::Allocation allocation_of(const Range& range);

class DriverLookup final : public runtime::AllocationLookup {
 public:
  explicit DriverLookup(const Card& card) : card_(card) {}

  /// The result owns nothing, and is valid while this lives.
  runtime::AllocationRef at(Address address) override;
  [[nodiscard]] bool reserves(plan::Bounds /*range*/) const override { return false; }
  /// Arrays get addresses that no memory has, so that their overlaps can be found like any others.
  const runtime::Array* array(runtime::Handle handle) override;

  /// Of a result of at().
  [[nodiscard]] MemorySpace space_of(const runtime::AllocationRef& allocation) const;
  [[nodiscard]] bool has_arrays() const { return !arrays_.empty(); }
  /// Of all that has been looked up.
  [[nodiscard]] MemoryMap memory_map() const;

 private:
  struct Known {
    runtime::Allocation allocation;
    MemorySpace space;
    std::optional<Reservation> reservation = {};
  };
  struct KnownArray {
    runtime::Allocation allocation;
    runtime::Array array;
  };

  const Card& card_;
  base::ScratchMap<Address, Known> by_end_;
  base::ScratchMap<runtime::Handle, KnownArray> arrays_;
  Address next_array_ = Address{1} << 63;
};

}  // namespace pitchwise::gpu
