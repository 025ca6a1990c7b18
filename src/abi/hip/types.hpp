// HIP's own structs, beside those of <pitchwise/vendor.hpp>. tests/abi compares them with AMD's.
#pragma once

#include "abi/runtime_api/properties.hpp"
#include "abi/runtime_api/types.hpp"

namespace pitchwise::abi::hip {

using namespace runtime_api;

/// hipPointerAttribute_t
struct PointerAttributes {
  unsigned type;
  int device;
  std::uintptr_t devicePointer, hostPointer;
  int isManaged;
  unsigned allocationFlags;
};

/// hipMemsetParams
struct MemsetNode {
  std::uintptr_t dst;
  unsigned elementSize;
  std::size_t height, pitch;
  unsigned value;
  std::size_t width;
};

/// hipKernelNodeParams
struct KernelNode {
  Dim3 blockDim;
  void** extra;
  std::uintptr_t func;
  Dim3 gridDim;
  void** kernelParams;
  unsigned sharedMemBytes;
};

/// hipFuncAttributes
struct FunctionAttributes {
  int binaryVersion, cacheModeCA;
  std::size_t constSizeBytes, localSizeBytes;
  int maxDynamicSharedSizeBytes, maxThreadsPerBlock, numRegs, preferredShmemCarveout, ptxVersion;
  std::size_t sharedSizeBytes;
};

/// hipGraphInstantiateParams
struct InstantiateParameters {
  std::uintptr_t errNode_out;
  unsigned long long flags;
  int result_out;
  std::uintptr_t uploadStream;
};

}  // namespace pitchwise::abi::hip
