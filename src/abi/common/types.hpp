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
