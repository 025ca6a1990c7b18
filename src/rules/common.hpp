// What the rules of all descriptors share.
#pragma once

#include <concepts>
#include <pitchwise/vendor.hpp>

#include "base/error.hpp"
#include "plan/pitched.hpp"
#include "runtime/device.hpp"
#include "runtime/operands.hpp"
#include "runtime/status.hpp"

namespace pitchwise::rules {

namespace cuda = vendor::cuda;
namespace hip = vendor::hip;
namespace hip5 = vendor::hip5;

using runtime::DeclaredMemory;

/// Refuses device memory and arrays, and knows no allocations.
struct HostOnly {};
/// Refuses arrays, and knows no allocations.
struct AnyAddress {};

template <class Operands>
inline constexpr bool on_device = std::same_as<Operands, runtime::Operands>;

inline plan::Address to_address(const void* pointer) { return plan::address_of(pointer); }
inline plan::Address to_address(cuda::CUdeviceptr pointer) { return pointer; }

inline const char* prefix_of(plan::Side side) { return side == plan::Side::source ? "src" : "dst"; }

inline plan::Address not_null(plan::Address address, plan::Side side, const char* field) {
  if (address == 0) base::fail(ErrorCode::invalid_value, "{}{} is null", prefix_of(side), field);
  return address;
}

[[noreturn]] inline void refuse_operand(plan::Side side, const char* field, const char* kind) {
  base::fail(ErrorCode::not_supported, "{}{} names {}, and this call copies host memory only",
             prefix_of(side), field, kind);
}

inline const runtime::Array& array_of(plan::Side side, const void* handle,
                                      const runtime::Operands& operands) {
  return operands.array(side, to_address(handle));
}

/// The element of a copy that counts in elements. Null stands for an end that is no array.
inline std::size_t element_size_of(const void* src_array, const void* dst_array,
                                   const runtime::Operands& operands) {
  const std::size_t src =
      src_array != nullptr ? array_of(plan::Side::source, src_array, operands).element_size : 0;
  const std::size_t dst = dst_array != nullptr
                              ? array_of(plan::Side::destination, dst_array, operands).element_size
                              : 0;
  if (src != 0 && dst != 0 && src != dst) {
    base::fail(ErrorCode::invalid_value, "the arrays have elements of {} and of {} bytes", src,
               dst);
  }
  return std::max({src, dst, std::size_t{1}});
}

inline std::size_t in_bytes(std::size_t elements, std::size_t element_size) {
  if (element_size == 1) return elements;
  const base::Checked bytes = base::Checked(elements) * element_size;
  if (!bytes.fits()) {
    base::fail(ErrorCode::overflow, "{} elements of {} bytes overflow the address space", elements,
               element_size);
  }
  return bytes.value();
}

inline void check_max_pitch(std::size_t pitch, const char* field) {
  if (pitch > runtime::max_pitch) {
    base::fail(ErrorCode::invalid_pitch, "{} ({}) is more than the device's limit of {}", field,
               pitch, runtime::max_pitch);
  }
}

/// plan::place(), and the end's allocation if there is a device.
template <class Operands>
plan::Placed place(Operands& operands, plan::Side side, DeclaredMemory claim,
                   const plan::PitchedEnd& end, const plan::Extent& extent, plan::Offsets offsets,
                   const plan::FieldNames& names) {
  const plan::Placed placed = plan::place(end, extent, offsets, names);
  if constexpr (on_device<Operands>) operands.bind(side, claim, end.base, placed, extent);
  return placed;
}

}  // namespace pitchwise::rules
