// CUDA_MEMCPY2D, CUDA_MEMCPY3D, hip_Memcpy2D and HIP_MEMCPY3D.
#pragma once

#include "rules/common.hpp"
#include "runtime/observer.hpp"

// NOLINTBEGIN(misc-const-correctness): only some instantiations change their variables
namespace pitchwise::rules {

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
  if (memory == Memory::unified ||
      (memory == Memory::device && !std::same_as<Operands, HostOnly>)) {
    return not_null(end.device, side, "Device");
  }
  if (memory == Memory::unknown) {
    base::fail(ErrorCode::invalid_value, "{}MemoryType ({}) is not a memory type for a copy",
               prefix_of(side), static_cast<unsigned>(end.type));
  }
  refuse_operand(side, "MemoryType", memory == Memory::array ? "an array" : "device memory");
}

/// Completes `typed` in place: a copy of it would take a quarter of a tiny call.
template <bool Is3d, class Operands, class MemoryType>
plan::Placed place(Operands& operands, plan::Side side, TypedEnd<MemoryType>& typed,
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
      const runtime::Array& array = array_of(side, typed.array, operands);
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
  const DeclaredMemory device = is_cuda ? DeclaredMemory::device : DeclaredMemory::device_or_mapped;
  const DeclaredMemory other =
      memory_of(typed.type) == Memory::host ? DeclaredMemory::host : DeclaredMemory::anything;
  if constexpr (on_device<Operands> && !is_cuda) {
    if (runtime::observed() && extent.height > 1 && extent.width <= end.pitch &&
        end.x > end.pitch - extent.width) {
      runtime::note_misuse(fmt::format("{} ({}) + {} ({}) exceeds {} ({}), so rows wrap", names.x,
                                       end.x, names.width, extent.width, names.pitch, end.pitch));
    }
  }
  return place(operands, side, memory_of(typed.type) == Memory::device ? device : other, end,
               extent, is_cuda ? plan::Offsets::within_pitch : plan::Offsets::free, names);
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

}  // namespace pitchwise::rules
// NOLINTEND(misc-const-correctness)
