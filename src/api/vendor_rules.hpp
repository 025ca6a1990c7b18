// What each vendor's descriptors mean, and what its runtime accepts in them. Each lower() gives a
// folded region or throws Error.
#pragma once

#include <concepts>
#include <pitchwise/vendor.hpp>

#include "base/error.hpp"
#include "plan/pitched.hpp"

namespace pitchwise::api {

namespace cuda = vendor::cuda;
namespace hip = vendor::hip;
namespace hip5 = vendor::hip5;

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

template <class MemoryType>
plan::Address base_of(plan::Side side, MemoryType type, plan::Address host, plan::Address device) {
  const Memory memory = memory_of(type);
  if (memory == Memory::host) return not_null(host, side, "Host");
  if (memory == Memory::unified) return not_null(device, side, "Device");
  if (memory == Memory::unknown) {
    base::fail(ErrorCode::invalid_value, "{}MemoryType ({}) is not a memory type for a copy",
               prefix_of(side), static_cast<unsigned>(type));
  }
  refuse_operand(side, "MemoryType", memory == Memory::array ? "an array" : "device memory");
}

inline void check_unused(plan::Address value, const char* field) {
  if (value != 0) base::fail(ErrorCode::invalid_value, "{} ({}) must be 0", field, value);
}

template <class T>
  requires requires { T::WidthInBytes; }
plan::Region lower(const T& copy) {
  constexpr bool is_cuda = std::same_as<decltype(copy.srcMemoryType), cuda::CUmemorytype>;
  constexpr bool is_3d = requires { T::Depth; };
  static constexpr plan::FieldNames src_names{"srcPitch", "srcHeight",    "srcXInBytes",
                                              "srcY",     "WidthInBytes", "Height"};
  static constexpr plan::FieldNames dst_names{"dstPitch", "dstHeight",    "dstXInBytes",
                                              "dstY",     "WidthInBytes", "Height"};

  plan::Extent extent{copy.WidthInBytes, copy.Height, 1};
  plan::PitchedEnd src{0, copy.srcXInBytes, copy.srcY, 0, copy.srcPitch, 0};
  plan::PitchedEnd dst{0, copy.dstXInBytes, copy.dstY, 0, copy.dstPitch, 0};
  if constexpr (is_3d) {
    extent.depth = copy.Depth;
    src.z = copy.srcZ;
    dst.z = copy.dstZ;
    src.slice_height = copy.srcHeight;
    dst.slice_height = copy.dstHeight;
  }
  if (extent.width == 0 || extent.height == 0 || extent.depth == 0) return {};
  if constexpr (is_cuda && is_3d) {
    check_unused(copy.srcLOD, "srcLOD");
    check_unused(copy.dstLOD, "dstLOD");
    check_unused(to_address(copy.reserved0), "reserved0");
    check_unused(to_address(copy.reserved1), "reserved1");
  }
  src.base = base_of(plan::Side::source, copy.srcMemoryType, to_address(copy.srcHost),
                     to_address(copy.srcDevice));
  dst.base = base_of(plan::Side::destination, copy.dstMemoryType, to_address(copy.dstHost),
                     to_address(copy.dstDevice));

  const auto place = [&](plan::PitchedEnd end, const plan::FieldNames& names) {
    // A pitch or height of zero is the least that the vendor would accept.
    if (end.pitch == 0) end.pitch = extent.width + (is_cuda || !is_3d ? end.x : 0);
    if (end.slice_height == 0) end.slice_height = extent.height + (is_cuda ? end.y : 0);
    return plan::place(end, extent, is_cuda ? plan::Offsets::within_pitch : plan::Offsets::free,
                       names);
  };
  const plan::Placed from = place(src, src_names);
  return plan::lower(from, place(dst, dst_names), extent);
}

// hipMemcpy3DParms.

inline void check_kind(hip::hipMemcpyKind kind) {
  if (kind == hip::hipMemcpyHostToHost || kind == hip::hipMemcpyDefault) return;
  if (kind < hip::hipMemcpyDefault || kind == hip::hipMemcpyDeviceToDeviceNoCU) {
    base::fail(ErrorCode::not_supported,
               "kind ({}) names device memory, and this call copies host memory only",
               static_cast<unsigned>(kind));
  }
  base::fail(ErrorCode::invalid_direction, "kind ({}) is not a hipMemcpyKind",
             static_cast<unsigned>(kind));
}

inline plan::Placed place(plan::Side side, hip::hipArray_t array, const hip::hipPitchedPtr& pitched,
                          const hip::hipPos& pos, const plan::Extent& extent) {
  static constexpr plan::FieldNames src_names{"srcPtr.pitch", "srcPtr.ysize", "srcPos.x",
                                              "srcPos.y",     "extent.width", "extent.height"};
  static constexpr plan::FieldNames dst_names{"dstPtr.pitch", "dstPtr.ysize", "dstPos.x",
                                              "dstPos.y",     "extent.width", "extent.height"};
  const char* prefix = prefix_of(side);
  if (array != nullptr && pitched.ptr != nullptr) {
    base::fail(ErrorCode::invalid_value, "{0}Array and {0}Ptr.ptr are both set", prefix);
  }
  if (array != nullptr) refuse_operand(side, "Array", "an array");
  const plan::Address base = not_null(to_address(pitched.ptr), side, "Ptr.ptr");
  if (pitched.pitch < pitched.xsize) {
    base::fail(ErrorCode::invalid_pitch, "{0}Ptr.pitch ({1}) is less than {0}Ptr.xsize ({2})",
               prefix, pitched.pitch, pitched.xsize);
  }
  if (pitched.ysize == 0 && pos.y != 0) {
    base::fail(ErrorCode::invalid_pitch,
               "{0}Ptr.ysize is 0, which leaves no room for {0}Pos.y ({1})", prefix, pos.y);
  }
  const std::size_t slice_height = pitched.ysize != 0 ? pitched.ysize : extent.height;
  return plan::place({base, pos.x, pos.y, pos.z, pitched.pitch, slice_height}, extent,
                     plan::Offsets::within_pitch,
                     side == plan::Side::source ? src_names : dst_names);
}

inline plan::Region lower(const hip::hipMemcpy3DParms& copy) {
  check_kind(copy.kind);
  const plan::Extent extent{copy.extent.width, copy.extent.height, copy.extent.depth};
  if (extent.width == 0 || extent.height == 0 || extent.depth == 0) return {};
  const plan::Placed src =
      place(plan::Side::source, copy.srcArray, copy.srcPtr, copy.srcPos, extent);
  const plan::Placed dst =
      place(plan::Side::destination, copy.dstArray, copy.dstPtr, copy.dstPos, extent);
  return plan::lower(src, dst, extent);
}

// CUDA_MEMCPY3D_BATCH_OP and hipMemcpy3DBatchOp, which share their numbers.

template <class Operand>
plan::Placed place(plan::Side side, const Operand& operand, const plan::Extent& extent) {
  static constexpr plan::FieldNames src_names{
      "src.op.ptr.rowLength", "src.op.ptr.layerHeight", "", "", "extent.width", "extent.height"};
  static constexpr plan::FieldNames dst_names{
      "dst.op.ptr.rowLength", "dst.op.ptr.layerHeight", "", "", "extent.width", "extent.height"};
  const auto type = static_cast<unsigned>(operand.type);
  if (type != cuda::CU_MEMCPY_OPERAND_TYPE_POINTER) {
    if (type == cuda::CU_MEMCPY_OPERAND_TYPE_ARRAY) refuse_operand(side, ".type", "an array");
    base::fail(ErrorCode::invalid_value, "{}.type ({}) is neither pointer (1) nor array (2)",
               prefix_of(side), type);
  }
  const auto& pointer = operand.op.ptr;
  return plan::place({not_null(to_address(pointer.ptr), side, ".op.ptr.ptr"), 0, 0, 0,
                      pointer.rowLength != 0 ? pointer.rowLength : extent.width,
                      pointer.layerHeight != 0 ? pointer.layerHeight : extent.height},
                     extent, plan::Offsets::free,
                     side == plan::Side::source ? src_names : dst_names);
}

[[noreturn]] inline void refuse_flags(unsigned flags, unsigned known) {
  if ((flags & ~known) != 0) {
    base::fail(ErrorCode::invalid_value, "flags ({:#x}) has unknown bits ({:#x})", flags,
               flags & ~known);
  }
  base::fail(ErrorCode::not_supported,
             "flags ({:#x}) asks for a swap or an indirect copy, which are not supported", flags);
}

template <class T>
  requires requires { T::srcAccessOrder; }
plan::Region lower(const T& copy) {
  constexpr bool is_cuda = std::same_as<T, cuda::CUDA_MEMCPY3D_BATCH_OP>;
  constexpr unsigned hints =
      hip::hipMemcpyFlagPreferOverlapWithCompute | (is_cuda ? 0U : hip::hipMemcpyFlagExtPreferCE);
  constexpr unsigned operations = is_cuda ? 0U
                                          : hip::hipMemcpyFlagExtOpSwap |
                                                hip::hipMemcpyFlagExtOpIndirectSrc |
                                                hip::hipMemcpyFlagExtOpIndirectDst;

  const auto order = static_cast<unsigned>(copy.srcAccessOrder);
  if (order == 0 || order > cuda::CU_MEMCPY_SRC_ACCESS_ORDER_ANY) {
    base::fail(ErrorCode::invalid_value,
               "srcAccessOrder ({}) is not stream (1), during the call (2) or any (3)", order);
  }
  if ((copy.flags & ~hints) != 0) refuse_flags(copy.flags, hints | operations);
  const plan::Extent extent{copy.extent.width, copy.extent.height, copy.extent.depth};
  if (extent.width == 0 || extent.height == 0 || extent.depth == 0) {
    if (!is_cuda) return {};
    base::fail(ErrorCode::invalid_value, "extent ({}, {}, {}) has a zero, which CUDA forbids",
               extent.width, extent.height, extent.depth);
  }
  const plan::Placed src = place(plan::Side::source, copy.src, extent);
  return plan::lower(src, place(plan::Side::destination, copy.dst, extent), extent);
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
