// The vendors' structs that CUDA and HIP lay out alike, beside those of <pitchwise/vendor.hpp>.
// tests/abi compares them with the vendors' own.
#pragma once

#include <array>
#include <cstddef>
#include <cstdint>

namespace pitchwise::abi {

/// CUmemLocation, hipMemLocation
struct Location {
  enum Type : unsigned { none, device, host, host_numa, host_numa_current };
  unsigned type;
  int id;
};

/// CUmemcpyAttributes, hipMemcpyAttributes
struct CopyAttributes {
  unsigned srcAccessOrder;
  Location srcLocHint, dstLocHint;
  unsigned flags;
};

/// CUDA_ARRAY_DESCRIPTOR, HIP_ARRAY_DESCRIPTOR
struct ArrayDescriptor {
  std::size_t Width, Height;
  unsigned Format, NumChannels;
};

/// CUDA_ARRAY3D_DESCRIPTOR, HIP_ARRAY3D_DESCRIPTOR
struct Array3dDescriptor {
  std::size_t Width, Height, Depth;
  unsigned Format, NumChannels, Flags;
};

/// CUmemPoolProps, hipMemPoolProps
struct PoolProperties {
  unsigned allocType, handleTypes;
  Location location;
  void* win32SecurityAttributes;
  std::size_t maxSize;
  std::array<unsigned char, 56> reserved;
};

/// CUmemAccessDesc, hipMemAccessDesc
struct AccessDescriptor {
  Location location;
  unsigned flags;
};

/// CUmemAllocationProp, and hipMemAllocationProp from ROCm 6 on
struct MemoryProperties {
  unsigned type, requestedHandleTypes;
  Location location;
  void* win32HandleMetaData;
  struct Flags {
    unsigned char compressionType, gpuDirectRDMACapable;
    unsigned short usage;
  } allocFlags;
};

/// CUipcMemHandle, CUipcEventHandle, and the runtimes' forms of these
using IpcHandle = std::array<char, 64>;

/// CUDA_MEM_ALLOC_NODE_PARAMS, hipMemAllocNodeParams
struct AllocationNode {
  PoolProperties poolProps;
  const AccessDescriptor* accessDescs;
  std::size_t accessDescCount, bytesize;
  std::uintptr_t dptr;
};

/// CUDA_RESOURCE_DESC, HIP_RESOURCE_DESC
struct ResourceDescriptor {
  enum Type : unsigned { array, mipmapped_array, linear, pitched };

  unsigned resType;
  /// An array's handle, or an address.
  std::uintptr_t memory;
  unsigned format, numChannels;
  /// For linear memory, the first is its size in bytes.
  std::size_t width, height, pitchInBytes;
  std::array<int, 22> reserved;
  unsigned flags;
};

/// CUDA_TEXTURE_DESC, HIP_TEXTURE_DESC
struct TextureDescriptor {
  enum Flag : unsigned {
    read_as_integer = 1,
    normalised_coordinates = 2,
    srgb = 0x10,
    exact_trilinear = 0x20,
    seamless_cubemap = 0x40
  };

  std::array<unsigned, 3> addressMode;
  unsigned filterMode, flags, maxAnisotropy, mipmapFilterMode;
  float mipmapLevelBias, minMipmapLevelClamp, maxMipmapLevelClamp;
  std::array<float, 4> borderColor;
  std::array<int, 12> reserved;
};

/// cudaResourceViewDesc and hipResourceViewDesc, with which the drivers' forms begin
struct ViewDescriptor {
  unsigned format;
  std::size_t width, height, depth;
  unsigned firstMipmapLevel, lastMipmapLevel, firstLayer, lastLayer;
};

/// CUstreamBatchMemOpParams, hipStreamBatchMemOpParams
union MemoryOperation {
  enum Type : unsigned {
    wait_32 = 1,
    write_32 = 2,
    flush_remote_writes = 3,
    wait_64 = 4,
    write_64 = 5,
    barrier = 6,
    reduction = 8,
  };

  /// The upper half of value64 means nothing to a 32-bit operation.
  struct Value {
    unsigned operation;
    std::uintptr_t address;
    std::uint64_t value64;
    unsigned flags;
    std::uintptr_t alias;
  } waitValue;
  struct Barrier {
    unsigned operation, flags;
  } memoryBarrier;
  struct Reduction {
    unsigned operation, flags, reductionOp, dataType;
    std::uintptr_t address;
    std::uint64_t value;
    std::uintptr_t alias;
  } atomicReduction;
  std::array<std::uint64_t, 6> pad;
};

/// CUDA_BATCH_MEM_OP_NODE_PARAMS, hipBatchMemOpNodeParams
struct MemoryOperationNode {
  std::uintptr_t ctx;
  unsigned count;
  const MemoryOperation* paramArray;
  unsigned flags;
};

/// CUDA_HOST_NODE_PARAMS, hipHostNodeParams
struct HostNode {
  void (*fn)(void*);
  void* userData;
};

/// CUDA_MEMSET_NODE_PARAMS. HIP has the same members in another order.
struct FillNode {
  std::uintptr_t dst;
  std::size_t pitch;
  unsigned value, elementSize;
  std::size_t width, height;
};

/// dim3, or three members that end in X, Y and Z. As an argument it is passed as the vendors' is.
using Dim3 = std::array<std::uint32_t, 3>;

/// CUlaunchAttribute, hipLaunchAttribute
struct LaunchAttribute {
  unsigned id;
  alignas(8) std::array<unsigned, 16> value;
};

/// CUlaunchConfig, HIP_LAUNCH_CONFIG
struct LaunchConfig {
  Dim3 grid, block;
  unsigned sharedMemBytes;
  std::uintptr_t hStream;
  const LaunchAttribute* attrs;
  unsigned numAttrs;
};

/// CUgraphNodeParams, hipGraphNodeParams. The type tells which struct lies in the parameters.
struct AnyNode {
  int type;
  std::array<int, 3> reserved0;
  alignas(8) std::array<std::byte, 232> reserved1;
  long long reserved2;
};

/// Where the descriptor lies in CUDA_MEMCPY_NODE_PARAMS and hipMemcpyNodeParams.
inline constexpr std::size_t copy_node_offset = 16;

/// CUgraphEdgeData, hipGraphEdgeData. All zero is an ordinary edge.
using EdgeData = std::array<unsigned char, 8>;

using Uuid = std::array<unsigned char, 16>;

}  // namespace pitchwise::abi
