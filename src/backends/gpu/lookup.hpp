// The operands of one C call, as the driver knows them. It needs no lock, and its memory is
// scratch.
#pragma once

#include <map>

#include "backends/gpu/card.hpp"
#include "runtime/operands.hpp"

namespace pitchwise::gpu {

/// Thrown for an array whose elements have no size of their own, such as compressed or planar ones.
/// Only the driver can check such a copy.
struct OpaqueArray : std::exception {};

/// The runtime's name for memory in a space.
runtime::Kind kind_of(MemorySpace space);

class DriverLookup final : public runtime::AllocationLookup {
 public:
  explicit DriverLookup(const Card& card) : card_(card) {}

  /// The result owns nothing, and is valid while this lives.
  runtime::AllocationRef at(Address address) override;
  [[nodiscard]] bool reserves(plan::Bounds /*range*/) const override { return false; }
  /// Arrays get addresses that no memory has, so that their overlaps can be found like any others.
  const runtime::Array* array(runtime::Handle handle) override;

  [[nodiscard]] bool has_arrays() const { return !arrays_.empty(); }
  /// Of all that has been looked up.
  [[nodiscard]] MemoryMap memory_map() const;

 private:
  template <class T>
  using Map =
      std::map<Address, T, std::less<>, base::ScratchAllocator<std::pair<const Address, T>>>;

  struct Known {
    runtime::Allocation allocation;
    MemorySpace space;
  };
  struct KnownArray {
    runtime::Allocation allocation;
    runtime::Array array;
  };

  const Card& card_;
  Map<Known> by_end_;
  Map<KnownArray> arrays_;
  Address next_array_ = Address{1} << 63;
};

}  // namespace pitchwise::gpu
