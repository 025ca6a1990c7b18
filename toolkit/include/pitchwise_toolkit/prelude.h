/* What every .cu file starts with. clang's own headers supply most of the device's functions, in
   terms of those in device_library.h. The order matters. */
#pragma once

// clang-format off
#include <__clang_cuda_math_forward_declares.h>

#define __CUDACC__ 1
#define __CUDACC_EXTENDED_LAMBDA__ 1
#define __CUDACC_RELAXED_CONSTEXPR__ 1

#include <assert.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>

#include <cmath>
#include <cstdlib>

#include <cuda.h>
#include <cuda_runtime.h>

#include <__clang_cuda_builtin_vars.h>
#include <__clang_cuda_libdevice_declares.h>
#include <pitchwise_toolkit/device_library.h>
#include <__clang_cuda_device_functions.h>
#include <__clang_cuda_math.h>

extern "C" {
__device__ int printf(const char* format, ...);
__device__ int vprintf(const char* format, const char* arguments);
__device__ void* malloc(size_t size) __attribute__((nothrow, malloc));
__device__ void free(void* pointer) __attribute__((nothrow));
__device__ void __assertfail(const char* condition, const char* file, unsigned line,
                             const char* function, size_t character_size);
PITCHWISE_DEVICE void __assert_fail(const char* condition, const char* file, unsigned line,
                                    const char* function) {
  __assertfail(condition, file, line, function, 1);
}

/* clang turns <<<...>>> into calls of these. */
unsigned __cudaPushCallConfiguration(dim3 grid, dim3 block, size_t shared_bytes = 0,
                                     void* stream = 0);
cudaError_t cudaLaunchKernel_ptsz(const void* kernel, dim3 grid, dim3 block, void** arguments,
                                  size_t shared_bytes, cudaStream_t stream);
}

#include <__clang_cuda_cmath.h>
#include <pitchwise_toolkit/address_spaces.h>
/* clang 19's have their operands the wrong way round, so intrinsics.h has its own. */
#define __reduce_add_sync __clang_reduce_add_sync
#define __reduce_min_sync __clang_reduce_min_sync
#define __reduce_max_sync __clang_reduce_max_sync
#define __reduce_and_sync __clang_reduce_and_sync
#define __reduce_or_sync __clang_reduce_or_sync
#define __reduce_xor_sync __clang_reduce_xor_sync
#include <__clang_cuda_intrinsics.h>
#undef __reduce_add_sync
#undef __reduce_min_sync
#undef __reduce_max_sync
#undef __reduce_and_sync
#undef __reduce_or_sync
#undef __reduce_xor_sync
#include <__clang_cuda_complex_builtins.h>

#include <pitchwise_toolkit/atomics.h>
#include <pitchwise_toolkit/intrinsics.h>
#include <pitchwise_toolkit/math_overloads.h>
// clang-format on

#define PITCHWISE_INDEX(name)                                                     \
  __device__ PITCHWISE_INLINE __cuda_builtin_##name##_t::operator dim3() const {  \
    return dim3(x, y, z);                                                         \
  }                                                                               \
  __device__ PITCHWISE_INLINE __cuda_builtin_##name##_t::operator uint3() const { \
    return {x, y, z};                                                             \
  }
PITCHWISE_INDEX(threadIdx)
PITCHWISE_INDEX(blockIdx)
PITCHWISE_INDEX(blockDim)
PITCHWISE_INDEX(gridDim)
#undef PITCHWISE_INDEX
