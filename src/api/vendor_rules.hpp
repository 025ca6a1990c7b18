// What each vendor's descriptors mean, and what its runtime accepts in them. Each lower() gives a
// folded region or throws Error. It takes runtime::Operands for a copy on a device, and else
// HostOnly.
#pragma once

#include <concepts>
#include <pitchwise/vendor.hpp>

#include "base/error.hpp"
#include "plan/pitched.hpp"
#include "runtime/device.hpp"
#include "runtime/operands.hpp"
#include "runtime/status.hpp"

namespace pitchwise::api {

namespace cuda = vendor::cuda;
namespace hip = vendor::hip;
namespace hip5 = vendor::hip5;

using runtime::Claim;

/// Refuses device memory and arrays, and knows no allocations.
struct HostOnly {};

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

inline const runtime::Array& array_of(plan::Side side, const void* handle) {
  return runtime::array_for(to_address(handle),
                            side == plan::Side::source ? "the source" : "the destination");
}

/// The element of a copy that counts in elements. Null stands for an end that is no array.
inline std::size_t element_size_of(const void* src_array, const void* dst_array) {
  const std::size_t src =
      src_array != nullptr ? array_of(plan::Side::source, src_array).element_size : 0;
  const std::size_t dst =
      dst_array != nullptr ? array_of(plan::Side::destination, dst_array).element_size : 0;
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
plan::Placed place(Operands& operands, plan::Side side, Claim claim, const plan::PitchedEnd& end,
                   const plan::Extent& extent, plan::Offsets offsets,
                   const plan::FieldNames& names) {
  const plan::Placed placed = plan::place(end, extent, offsets, names);
  if constexpr (on_device<Operands>) operands.bind(side, claim, end.base, placed, extent);
  return placed;
}

// CUDA_MEMCPY2D, CUDA_MEMCPY3D, hip_Memcpy2D and HIP_MEMCPY3D.

enum class Memory : std::uint8_t { host, unified, device, array, unknown };

constexpr Memory memory_of(cuda::CUmemorytype type) {
  if (type == cuda::CU_MEMORYTYPE_HOST) return Memory::host;
  if (type == cuda::CU_MEMORYTYPE_UNIFIED) return Memory::unified;
  if (type == cuda::CU_MEMORYTYPE_DEVICE) return Memory::device;
  return type == cuda::CU_MEMORYTYPE_ARRAY ? Memory::array : Memory::unknown;
}

template <class HipType>
constexpr Memory memory_of(HipType type) {
  if (type == HipType::hipMemoryTypeHost) return Memory::host;
  if (type == HipType::hipMemoryTypeUnified) return Memory::unified;
  if (type == HipType::hipMemoryTypeDevice || type == HipType::hipMemoryTypeManaged) {
    return Memory::device;
  }
  return type == HipType::hipMemoryTypeArray ? Memory::array : Memory::unknown;
}

/// One end of such a descriptor.
template <class MemoryType>
struct TypedEnd {
  MemoryType type;
  plan::Address host;
  plan::Address device;
  const void* array;
  plan::PitchedEnd pitched;
};

template <class Operands, class MemoryType>
plan::Address base_of(plan::Side side, const TypedEnd<MemoryType>& end) {
  const Memory memory = memory_of(end.type);
  if (memory == Memory::host) return not_null(end.host, side, "Host");
  if (memory == Memory::unified || (memory == Memory::device && on_device<Operands>)) {
    return not_null(end.device, side, "Device");
  }
  if (memory == Memory::unknown) {
    base::fail(ErrorCode::invalid_value, "{}MemoryType ({}) is not a memory type for a copy",
               prefix_of(side), static_cast<unsigned>(end.type));
  }
  refuse_operand(side, "MemoryType", memory == Memory::array ? "an array" : "device memory");
}

template <bool Is3d, class Operands, class MemoryType>
plan::Placed place(Operands& operands, plan::Side side, TypedEnd<MemoryType> typed,
                   const plan::Extent& extent) {
  constexpr bool is_cuda = std::same_as<MemoryType, cuda::CUmemorytype>;
  static constexpr plan::FieldNames src_names{"srcPitch", "srcHeight",    "srcXInBytes",
                                              "srcY",     "WidthInBytes", "Height"};
  static constexpr plan::FieldNames dst_names{"dstPitch", "dstHeight",    "dstXInBytes",
                                              "dstY",     "WidthInBytes", "Height"};
  const plan::FieldNames& names = side == plan::Side::source ? src_names : dst_names;
  plan::PitchedEnd& end = typed.pitched;
  if constexpr (on_device<Operands>) {
    if (memory_of(typed.type) == Memory::array) {
      const runtime::Array& array = array_of(side, typed.array);
      const std::size_t odd_bytes = end.x % array.element_size;  // HIP drops them
      if (is_cuda && odd_bytes != 0) {
        base::fail(ErrorCode::invalid_value,
                   "{} ({}) is no multiple of the array's {}-byte elements", names.x, end.x,
                   array.element_size);
      }
      return operands.bind(side, array, end.x - odd_bytes, end.y, end.z, extent);
    }
    check_max_pitch(end.pitch, names.pitch);
  }
  end.base = base_of<Operands>(side, typed);
  // A pitch or height of zero is the least that the vendor would accept.
  if (end.pitch == 0) end.pitch = extent.width + (is_cuda || !Is3d ? end.x : 0);
  if (end.slice_height == 0) end.slice_height = extent.height + (is_cuda ? end.y : 0);
  const Claim device = is_cuda ? Claim::device : Claim::device_or_mapped;
  return place(operands, side, memory_of(typed.type) == Memory::device ? device : Claim::anything,
               end, extent, is_cuda ? plan::Offsets::within_pitch : plan::Offsets::free, names);
}

inline void check_unused(plan::Address value, const char* field) {
  if (value != 0) base::fail(ErrorCode::invalid_value, "{} ({}) must be 0", field, value);
}

template <class T, class Operands>
  requires requires { T::WidthInBytes; }
plan::Region lower(const T& copy, Operands& operands) {
  using MemoryType = decltype(copy.srcMemoryType);
  constexpr bool is_cuda = std::same_as<MemoryType, cuda::CUmemorytype>;
  constexpr bool is_3d = requires { T::Depth; };

  plan::Extent extent{copy.WidthInBytes, copy.Height, 1};
  TypedEnd<MemoryType> src{copy.srcMemoryType,
                           to_address(copy.srcHost),
                           to_address(copy.srcDevice),
                           copy.srcArray,
                           {0, copy.srcXInBytes, copy.srcY, 0, copy.srcPitch, 0}};
  TypedEnd<MemoryType> dst{copy.dstMemoryType,
                           to_address(copy.dstHost),
                           to_address(copy.dstDevice),
                           copy.dstArray,
                           {0, copy.dstXInBytes, copy.dstY, 0, copy.dstPitch, 0}};
  if constexpr (is_3d) {
    extent.depth = copy.Depth;
    src.pitched.z = copy.srcZ;
    dst.pitched.z = copy.dstZ;
    src.pitched.slice_height = copy.srcHeight;
    dst.pitched.slice_height = copy.dstHeight;
  }
  if (extent.width == 0 || extent.height == 0 || extent.depth == 0) return {};
  if constexpr (is_cuda && is_3d) {
    check_unused(copy.srcLOD, "srcLOD");
    check_unused(copy.dstLOD, "dstLOD");
    check_unused(to_address(copy.reserved0), "reserved0");
    check_unused(to_address(copy.reserved1), "reserved1");
  }
  const plan::Placed from = place<is_3d>(operands, plan::Side::source, src, extent);
  return plan::lower(from, place<is_3d>(operands, plan::Side::destination, dst, extent), extent);
}

// hipMemcpy3DParms.

/// What a kind says of one end. Throws Error for a number that is no kind.
inline Claim claim_of(hip::hipMemcpyKind kind, plan::Side side) {
  if (kind > hip::hipMemcpyDefault && kind != hip::hipMemcpyDeviceToDeviceNoCU) {
    base::fail(ErrorCode::invalid_direction, "kind ({}) is not a hipMemcpyKind",
               static_cast<unsigned>(kind));
  }
  const auto other_end_only =
      side == plan::Side::source ? hip::hipMemcpyHostToDevice : hip::hipMemcpyDeviceToHost;
  return kind == hip::hipMemcpyHostToHost || kind == hip::hipMemcpyDefault || kind == other_end_only
             ? Claim::anything
             : Claim::device_or_mapped;
}

template <class Operands>
plan::Placed place(Operands& operands, plan::Side side, const hip::hipMemcpy3DParms& copy,
                   const plan::Extent& extent) {
  static constexpr plan::FieldNames src_names{"srcPtr.pitch", "srcPtr.ysize", "srcPos.x",
                                              "srcPos.y",     "extent.width", "extent.height"};
  static constexpr plan::FieldNames dst_names{"dstPtr.pitch", "dstPtr.ysize", "dstPos.x",
                                              "dstPos.y",     "extent.width", "extent.height"};
  const bool source = side == plan::Side::source;
  const plan::FieldNames& names = source ? src_names : dst_names;
  const void* handle = source ? copy.srcArray : copy.dstArray;
  const hip::hipPitchedPtr& pitched = source ? copy.srcPtr : copy.dstPtr;
  const hip::hipPos& pos = source ? copy.srcPos : copy.dstPos;
  const char* prefix = prefix_of(side);
  if (handle != nullptr && pitched.ptr != nullptr) {
    base::fail(ErrorCode::invalid_value, "{0}Array and {0}Ptr.ptr are both set", prefix);
  }
  if (handle != nullptr) {
    if constexpr (on_device<Operands>) {
      const runtime::Array& array = array_of(side, handle);
      return operands.bind(side, array, in_bytes(pos.x, array.element_size), pos.y, pos.z, extent);
    }
    refuse_operand(side, "Array", "an array");
  }
  const plan::Address base = not_null(to_address(pitched.ptr), side, "Ptr.ptr");
  if (pitched.pitch < pitched.xsize) {
    runtime::refuse(runtime::Status::invalid_pitch,
                    "{0}Ptr.pitch ({1}) is less than {0}Ptr.xsize ({2})", prefix, pitched.pitch,
                    pitched.xsize);
  }
  if (pitched.ysize == 0 && pos.y != 0) {
    base::fail(ErrorCode::invalid_pitch,
               "{0}Ptr.ysize is 0, which leaves no room for {0}Pos.y ({1})", prefix, pos.y);
  }
  if constexpr (on_device<Operands>) check_max_pitch(pitched.pitch, names.pitch);
  const std::size_t slice_height = pitched.ysize != 0 ? pitched.ysize : extent.height;
  return place(operands, side, claim_of(copy.kind, side),
               {base, pos.x, pos.y, pos.z, pitched.pitch, slice_height}, extent,
               plan::Offsets::within_pitch, names);
}

template <class Operands>
plan::Region lower(const hip::hipMemcpy3DParms& copy, Operands& operands) {
  const bool names_device = claim_of(copy.kind, plan::Side::source) != Claim::anything ||
                            claim_of(copy.kind, plan::Side::destination) != Claim::anything;
  if (names_device && !on_device<Operands>) {
    base::fail(ErrorCode::not_supported,
               "kind ({}) names device memory, and this call copies host memory only",
               static_cast<unsigned>(copy.kind));
  }
  plan::Extent extent{copy.extent.width, copy.extent.height, copy.extent.depth};
  if (extent.width == 0 || extent.height == 0 || extent.depth == 0) return {};
  if constexpr (on_device<Operands>) {
    extent.width = in_bytes(extent.width, element_size_of(copy.srcArray, copy.dstArray));
  }
  const plan::Placed src = place(operands, plan::Side::source, copy, extent);
  return plan::lower(src, place(operands, plan::Side::destination, copy, extent), extent);
}

// CUDA_MEMCPY3D_BATCH_OP and hipMemcpy3DBatchOp, which share their numbers.

template <class Operand>
bool is_array(const Operand& operand) {
  return static_cast<unsigned>(operand.type) == cuda::CU_MEMCPY_OPERAND_TYPE_ARRAY;
}

template <class Operands, class Operand>
plan::Placed place(Operands& operands, plan::Side side, const Operand& operand,
                   std::size_t element_size, const plan::Extent& extent) {
  static constexpr plan::FieldNames src_names{
      "src.op.ptr.rowLength", "src.op.ptr.layerHeight", "", "", "extent.width", "extent.height"};
  static constexpr plan::FieldNames dst_names{
      "dst.op.ptr.rowLength", "dst.op.ptr.layerHeight", "", "", "extent.width", "extent.height"};
  if (is_array(operand)) {
    if constexpr (on_device<Operands>) {
      const auto& [handle, offset] = operand.op.array;
      return operands.bind(side, array_of(side, handle), in_bytes(offset.x, element_size), offset.y,
                           offset.z, extent);
    }
    refuse_operand(side, ".type", "an array");
  }
  const auto type = static_cast<unsigned>(operand.type);
  if (type != cuda::CU_MEMCPY_OPERAND_TYPE_POINTER) {
    base::fail(ErrorCode::invalid_value, "{}.type ({}) is neither pointer (1) nor array (2)",
               prefix_of(side), type);
  }
  const auto& pointer = operand.op.ptr;
  return place(operands, side, Claim::anything,
               {not_null(to_address(pointer.ptr), side, ".op.ptr.ptr"), 0, 0, 0,
                pointer.rowLength != 0 ? in_bytes(pointer.rowLength, element_size) : extent.width,
                pointer.layerHeight != 0 ? pointer.layerHeight : extent.height},
               extent, plan::Offsets::free, side == plan::Side::source ? src_names : dst_names);
}

[[noreturn]] inline void refuse_flags(unsigned flags, unsigned known) {
  if ((flags & ~known) != 0) {
    base::fail(ErrorCode::invalid_value, "flags ({:#x}) has unknown bits ({:#x})", flags,
               flags & ~known);
  }
  base::fail(ErrorCode::not_supported,
             "flags ({:#x}) asks for a swap or an indirect copy, which are not supported", flags);
}

/// The two members that a 3D entry shares with the attributes of a 1D batch.
template <class T>
void check_attributes(const T& copy, bool is_cuda) {
  const unsigned hints =
      hip::hipMemcpyFlagPreferOverlapWithCompute | (is_cuda ? 0U : hip::hipMemcpyFlagExtPreferCE);
  const unsigned operations = is_cuda ? 0U
                                      : hip::hipMemcpyFlagExtOpSwap |
                                            hip::hipMemcpyFlagExtOpIndirectSrc |
                                            hip::hipMemcpyFlagExtOpIndirectDst;
  const auto order = static_cast<unsigned>(copy.srcAccessOrder);
  if (order == 0 || order > cuda::CU_MEMCPY_SRC_ACCESS_ORDER_ANY) {
    base::fail(ErrorCode::invalid_value,
               "srcAccessOrder ({}) is not stream (1), during the call (2) or any (3)", order);
  }
  if ((copy.flags & ~hints) != 0) refuse_flags(copy.flags, hints | operations);
}

/// Whether the source must have been read when the call returns.
template <class T>
bool reads_during_call(const T& copy) {
  if constexpr (requires { T::srcAccessOrder; }) {
    return static_cast<unsigned>(copy.srcAccessOrder) ==
           cuda::CU_MEMCPY_SRC_ACCESS_ORDER_DURING_API_CALL;
  }
  return false;
}

template <class T, class Operands>
  requires requires { T::srcAccessOrder; }
plan::Region lower(const T& copy, Operands& operands) {
  constexpr bool is_cuda = std::same_as<T, cuda::CUDA_MEMCPY3D_BATCH_OP>;
  check_attributes(copy, is_cuda);
  plan::Extent extent{copy.extent.width, copy.extent.height, copy.extent.depth};
  if (extent.width == 0 || extent.height == 0 || extent.depth == 0) {
    if (!is_cuda) return {};
    base::fail(ErrorCode::invalid_value, "extent ({}, {}, {}) has a zero, which CUDA forbids",
               extent.width, extent.height, extent.depth);
  }
  std::size_t element = 1;
  if constexpr (on_device<Operands>) {
    element = element_size_of(is_array(copy.src) ? copy.src.op.array.array : nullptr,
                              is_array(copy.dst) ? copy.dst.op.array.array : nullptr);
    extent.width = in_bytes(extent.width, element);
  }
  const plan::Placed src = place(operands, plan::Side::source, copy.src, element, extent);
  return plan::lower(src, place(operands, plan::Side::destination, copy.dst, element, extent),
                     extent);
}

/// Any of the above, on host memory.
template <class T>
plan::Region lower(const T& copy) {
  HostOnly operands;
  return lower(copy, operands);
}

// One entry of a 1D batch.

[[gnu::always_inline]] inline plan::RegionRef lower_span(plan::Address dst, plan::Address src,
                                                         std::size_t size) {
  if (size == 0) return {};
  not_null(src, plan::Side::source, "s[entry]");
  not_null(dst, plan::Side::destination, "s[entry]");
  if (!plan::fits_after(std::max(src, dst), size)) {
    base::fail(ErrorCode::overflow, "sizes[entry] ({}) at {:#x} overflows the address space", size,
               std::max(src, dst));
  }
  return {src, dst, size, {}};
}

}  // namespace pitchwise::api
