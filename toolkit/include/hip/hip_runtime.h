/* HIP, for the host and for kernels. */
/* A HIP source has this header from its start, so the macro comes too late there. */
#if defined(HIP_API_PER_THREAD_DEFAULT_STREAM) && defined(PITCHWISE_HIP_HAS_LEGACY_STREAM)
#error \
    "Pass -fgpu-default-stream=per-thread or -DHIP_API_PER_THREAD_DEFAULT_STREAM in place of the #define."
#endif

#ifndef PITCHWISE_HIP_RUNTIME_H
#define PITCHWISE_HIP_RUNTIME_H

#if defined(PITCHWISE_HAS_DEVICE_CODE) && !defined(PITCHWISE_HIP_SOURCE)
#error "This file is being compiled as CUDA. Name it .hip, pass -x hip, or use hipcc."
#endif

#include <hip/hip_vector_types.h>
#include <hip/hip_version.h>
#ifndef PITCHWISE_AT_RUN_TIME
#include <hip/hip_runtime_api.h>
#endif

#define HIP_SYMBOL(variable) variable
#define HIP_KERNEL_NAME(...) __VA_ARGS__
#define HIP_DYNAMIC_SHARED(type, name) extern __shared__ type name[];
/* In two steps, so that HIP_KERNEL_NAME may hold commas. */
#define hipLaunchKernelGGL(kernel, ...) PITCHWISE_LAUNCH((kernel), __VA_ARGS__)
// clang-format off
#define PITCHWISE_LAUNCH(kernel, grid, block, shared_bytes, stream, ...) \
  kernel<<<(grid), (block), (shared_bytes), (stream)>>>(__VA_ARGS__)
// clang-format on

#define hipThreadIdx_x (threadIdx.x)
#define hipThreadIdx_y (threadIdx.y)
#define hipThreadIdx_z (threadIdx.z)
#define hipBlockIdx_x (blockIdx.x)
#define hipBlockIdx_y (blockIdx.y)
#define hipBlockIdx_z (blockIdx.z)
#define hipBlockDim_x (blockDim.x)
#define hipBlockDim_y (blockDim.y)
#define hipBlockDim_z (blockDim.z)
#define hipGridDim_x (gridDim.x)
#define hipGridDim_y (gridDim.y)
#define hipGridDim_z (gridDim.z)
#endif
