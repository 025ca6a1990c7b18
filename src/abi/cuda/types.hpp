// CUDA's own structs, beside those of <pitchwise/vendor.hpp>. tests/abi compares them with cuda.h.
#pragma once

#include "abi/common/types.hpp"

namespace pitchwise::abi::cuda {

/// CUctxCreateParams
struct ContextParameters {
  const void* execAffinityParams;
  int numExecAffinityParams;
  const void* cigParams;
};

/// CUdevprop
struct Properties {
  int maxThreadsPerBlock;
  std::array<int, 3> maxThreadsDim, maxGridSize;
  int sharedMemPerBlock, totalConstantMemory, SIMDWidth, memPitch, regsPerBlock, clockRate,
      textureAlign;
};

/// CUDA_KERNEL_NODE_PARAMS_v1
struct OldKernelNode {
  std::uintptr_t func;
  Dim3 grid, block;
  unsigned sharedMemBytes;
  void **kernelParams, **extra;
};

/// CUDA_KERNEL_NODE_PARAMS_v2 and _v3. The last two members count only if there is no function.
struct KernelNode {
  OldKernelNode old;
  std::uintptr_t kern, ctx;
};

/// CUDA_GRAPH_INSTANTIATE_PARAMS
struct InstantiateParameters {
  std::uint64_t flags;
  std::uintptr_t hUploadStream, hErrNode_out;
  int result_out;
};

/// CUgraphExecUpdateResultInfo
struct UpdateResult {
  int result;
  std::uintptr_t errorNode, errorFromNode;
};

}  // namespace pitchwise::abi::cuda
