// The CUDA runtime's own structs. tests/source compares the toolkit's headers with NVIDIA's, and
// its programs use these through them.
#pragma once

#include "abi/common/types.hpp"

namespace pitchwise::abi::cudart {

/// cudaPointerAttributes
struct PointerAttributes {
  unsigned type;
  int device;
  std::uintptr_t devicePointer, hostPointer;
};

/// cudaFuncAttributes
struct FunctionAttributes {
  std::size_t sharedSizeBytes, constSizeBytes, localSizeBytes;
  int maxThreadsPerBlock, numRegs, ptxVersion, binaryVersion, cacheModeCA;
  int maxDynamicSharedSizeBytes, preferredShmemCarveout;
  /// Six about clusters, and then reserved ones.
  std::array<int, 22> rest = {};
};

/// cudaKernelNodeParams
struct KernelNode {
  std::uintptr_t func;
  Dim3 gridDim, blockDim;
  unsigned sharedMemBytes;
  void **kernelParams, **extra;
};

}  // namespace pitchwise::abi::cudart
