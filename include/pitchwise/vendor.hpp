// The vendors' copy descriptors, for programs built without cuda.h or HIP's headers.
// Layouts, field names and numbers are the vendors' own for 64-bit Linux. The namespaces keep
// them apart from the real declarations, so both can be included.
#pragma once

#include <cstddef>

namespace pitchwise::vendor {

/// The CUDA driver API, 12.8 and later.
namespace cuda {

using CUdeviceptr = unsigned long long;
using CUarray = struct CUarray_st*;

enum CUmemorytype : unsigned {
  CU_MEMORYTYPE_HOST = 1,
  CU_MEMORYTYPE_DEVICE = 2,
  CU_MEMORYTYPE_ARRAY = 3,
  CU_MEMORYTYPE_UNIFIED = 4,
};

struct CUDA_MEMCPY2D {
  std::size_t srcXInBytes, srcY;
  CUmemorytype srcMemoryType;
  const void* srcHost;
  CUdeviceptr srcDevice;
  CUarray srcArray;
  std::size_t srcPitch;

  std::size_t dstXInBytes, dstY;
  CUmemorytype dstMemoryType;
  void* dstHost;
  CUdeviceptr dstDevice;
  CUarray dstArray;
  std::size_t dstPitch;

  std::size_t WidthInBytes, Height;
};

struct CUDA_MEMCPY3D {
  std::size_t srcXInBytes, srcY, srcZ, srcLOD;
  CUmemorytype srcMemoryType;
  const void* srcHost;
  CUdeviceptr srcDevice;
  CUarray srcArray;
  void* reserved0;
  std::size_t srcPitch, srcHeight;

  std::size_t dstXInBytes, dstY, dstZ, dstLOD;
  CUmemorytype dstMemoryType;
  void* dstHost;
  CUdeviceptr dstDevice;
  CUarray dstArray;
  void* reserved1;
  std::size_t dstPitch, dstHeight;

  std::size_t WidthInBytes, Height, Depth;
};

enum CUmemLocationType : unsigned {
  CU_MEM_LOCATION_TYPE_NONE = 0,
  CU_MEM_LOCATION_TYPE_DEVICE = 1,
  CU_MEM_LOCATION_TYPE_HOST = 2,
  CU_MEM_LOCATION_TYPE_HOST_NUMA = 3,
  CU_MEM_LOCATION_TYPE_HOST_NUMA_CURRENT = 4,
};

enum CUmemcpySrcAccessOrder : unsigned {
  CU_MEMCPY_SRC_ACCESS_ORDER_INVALID = 0,
  CU_MEMCPY_SRC_ACCESS_ORDER_STREAM = 1,
  CU_MEMCPY_SRC_ACCESS_ORDER_DURING_API_CALL = 2,
  CU_MEMCPY_SRC_ACCESS_ORDER_ANY = 3,
};

enum CUmemcpyFlags : unsigned {
  CU_MEMCPY_FLAG_DEFAULT = 0,
  CU_MEMCPY_FLAG_PREFER_OVERLAP_WITH_COMPUTE = 1,
};

enum CUmemcpy3DOperandType : unsigned {
  CU_MEMCPY_OPERAND_TYPE_POINTER = 1,
  CU_MEMCPY_OPERAND_TYPE_ARRAY = 2,
};

struct CUmemLocation {
  CUmemLocationType type;
  int id;
};

struct CUmemcpyAttributes {
  CUmemcpySrcAccessOrder srcAccessOrder;
  CUmemLocation srcLocHint, dstLocHint;
  unsigned flags;
};

struct CUoffset3D {
  std::size_t x, y, z;
};

struct CUextent3D {
  std::size_t width, height, depth;
};

struct CUmemcpy3DOperand {
  CUmemcpy3DOperandType type;
  union {
    struct {
      CUdeviceptr ptr;
      std::size_t rowLength, layerHeight;
      CUmemLocation locHint;
    } ptr;
    struct {
      CUarray array;
      CUoffset3D offset;
    } array;
  } op;
};

struct CUDA_MEMCPY3D_BATCH_OP {
  CUmemcpy3DOperand src, dst;
  CUextent3D extent;
  CUmemcpySrcAccessOrder srcAccessOrder;
  unsigned flags;
};

}  // namespace cuda

/// HIP as of ROCm 6 and 7.
namespace hip {

using hipDeviceptr_t = void*;
using hipArray_t = struct hipArray*;

enum hipMemoryType : unsigned {
  hipMemoryTypeUnregistered = 0,
  hipMemoryTypeHost = 1,
  hipMemoryTypeDevice = 2,
  hipMemoryTypeManaged = 3,
  hipMemoryTypeArray = 10,
  hipMemoryTypeUnified = 11,
};

enum hipMemcpyKind : unsigned {
  hipMemcpyHostToHost = 0,
  hipMemcpyHostToDevice = 1,
  hipMemcpyDeviceToHost = 2,
  hipMemcpyDeviceToDevice = 3,
  hipMemcpyDefault = 4,
  hipMemcpyDeviceToDeviceNoCU = 1024,
};

namespace detail {

// ROCm 5 and 6 differ in the numbers of the memory types and in the width of the 3D fields.
template <class MemoryType>
struct Memcpy2D {
  std::size_t srcXInBytes, srcY;
  MemoryType srcMemoryType;
  const void* srcHost;
  hipDeviceptr_t srcDevice;
  hipArray_t srcArray;
  std::size_t srcPitch;

  std::size_t dstXInBytes, dstY;
  MemoryType dstMemoryType;
  void* dstHost;
  hipDeviceptr_t dstDevice;
  hipArray_t dstArray;
  std::size_t dstPitch;

  std::size_t WidthInBytes, Height;
};

template <class MemoryType, class Size>
struct Memcpy3D {
  Size srcXInBytes, srcY, srcZ, srcLOD;
  MemoryType srcMemoryType;
  const void* srcHost;
  hipDeviceptr_t srcDevice;
  hipArray_t srcArray;
  Size srcPitch, srcHeight;

  Size dstXInBytes, dstY, dstZ, dstLOD;
  MemoryType dstMemoryType;
  void* dstHost;
  hipDeviceptr_t dstDevice;
  hipArray_t dstArray;
  Size dstPitch, dstHeight;

  Size WidthInBytes, Height, Depth;
};

}  // namespace detail

using hip_Memcpy2D = detail::Memcpy2D<hipMemoryType>;
using HIP_MEMCPY3D = detail::Memcpy3D<hipMemoryType, std::size_t>;

struct hipPos {
  std::size_t x, y, z;
};

struct hipExtent {
  std::size_t width, height, depth;
};

struct hipPitchedPtr {
  void* ptr;
  std::size_t pitch, xsize, ysize;
};

struct hipMemcpy3DParms {
  hipArray_t srcArray;
  hipPos srcPos;
  hipPitchedPtr srcPtr;
  hipArray_t dstArray;
  hipPos dstPos;
  hipPitchedPtr dstPtr;
  hipExtent extent;
  hipMemcpyKind kind;
};

enum hipMemLocationType : unsigned {
  hipMemLocationTypeNone = 0,
  hipMemLocationTypeDevice = 1,
  hipMemLocationTypeHost = 2,
  hipMemLocationTypeHostNuma = 3,
  hipMemLocationTypeHostNumaCurrent = 4,
};

enum hipMemcpySrcAccessOrder : unsigned {
  hipMemcpySrcAccessOrderInvalid = 0,
  hipMemcpySrcAccessOrderStream = 1,
  hipMemcpySrcAccessOrderDuringApiCall = 2,
  hipMemcpySrcAccessOrderAny = 3,
};

enum hipMemcpyFlags : unsigned {
  hipMemcpyFlagDefault = 0,
  hipMemcpyFlagPreferOverlapWithCompute = 1,
  hipMemcpyFlagExtPreferCE = 0x100,
  hipMemcpyFlagExtOpSwap = 0x200,
  hipMemcpyFlagExtOpIndirectSrc = 0x400,
  hipMemcpyFlagExtOpIndirectDst = 0x800,
};

enum hipMemcpy3DOperandType : unsigned {
  hipMemcpyOperandTypePointer = 1,
  hipMemcpyOperandTypeArray = 2,
};

struct hipMemLocation {
  hipMemLocationType type;
  int id;
};

struct hipOffset3D {
  std::size_t x, y, z;
};

struct hipMemcpy3DOperand {
  hipMemcpy3DOperandType type;
  union {
    struct {
      void* ptr;
      std::size_t rowLength, layerHeight;
      hipMemLocation locHint;
    } ptr;
    struct {
      hipArray_t array;
      hipOffset3D offset;
    } array;
  } op;
};

struct hipMemcpy3DBatchOp {
  hipMemcpy3DOperand src, dst;
  hipExtent extent;
  hipMemcpySrcAccessOrder srcAccessOrder;
  unsigned flags;
};

}  // namespace hip

/// What differs in ROCm 5.
namespace hip5 {

enum hipMemoryType : unsigned {
  hipMemoryTypeHost = 0,
  hipMemoryTypeDevice = 1,
  hipMemoryTypeArray = 2,
  hipMemoryTypeUnified = 3,
  hipMemoryTypeManaged = 4,
};

using hip_Memcpy2D = hip::detail::Memcpy2D<hipMemoryType>;
using HIP_MEMCPY3D = hip::detail::Memcpy3D<hipMemoryType, unsigned>;

}  // namespace hip5

}  // namespace pitchwise::vendor
