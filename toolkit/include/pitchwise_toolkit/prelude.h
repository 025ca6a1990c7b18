/* What every CUDA and HIP source starts with. clang's own headers supply most of the device's
   functions, in terms of those in device_library.h. They take every source for CUDA, so the macros
   of its real language come last. The order matters throughout. */
#pragma once

// clang-format off
#define PITCHWISE_HAS_DEVICE_CODE
#undef __HIP__
#undef __HIPCC__
#define __CUDA__ 1
#define __CUDACC__ 1
#define CUDA_VERSION 12080

#ifdef PITCHWISE_AT_RUN_TIME
/* Such sources often declare the standard types themselves, so no system header is included. */
typedef __SIZE_TYPE__ size_t;
typedef __PTRDIFF_TYPE__ ptrdiff_t;
typedef long clock_t;
#define NULL __null
#define assert(condition) \
  ((condition) ? (void)0 : __assert_fail(#condition, __FILE__, __LINE__, __PRETTY_FUNCTION__))
#define INT_MAX __INT_MAX__
#define INT_MIN (-__INT_MAX__ - 1)
#define HUGE_VAL __builtin_huge_val()
#define HUGE_VALF __builtin_huge_valf()
#else
#include <__clang_cuda_math_forward_declares.h>

#include <assert.h>
#include <limits.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>

#include <cmath>
#include <cstdlib>
#endif

#ifdef PITCHWISE_HIP_SOURCE
#include <hip/hip_runtime.h>
#else
#include <cuda_runtime.h>
#endif

#include <pitchwise_toolkit/indices.h>

#include <__clang_cuda_libdevice_declares.h>
#include <pitchwise_toolkit/device_library.h>
#include <pitchwise_toolkit/address_spaces.h>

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
}

#include <pitchwise_toolkit/clang_functions.h>
#ifndef PITCHWISE_AT_RUN_TIME
#include <__clang_cuda_cmath.h>
#include <__clang_cuda_complex_builtins.h>
#include <pitchwise_toolkit/host_math.h>
#include <pitchwise_toolkit/launches.h>
#endif

#include <pitchwise_toolkit/atomics.h>
#include <pitchwise_toolkit/intrinsics.h>
#include <pitchwise_toolkit/math_overloads.h>
#include <pitchwise_toolkit/textures.h>
#include <pitchwise_toolkit/surfaces.h>
#include <pitchwise_toolkit/warp.h>
// clang-format on

#ifdef PITCHWISE_AT_RUN_TIME
#undef INT_MAX
#undef INT_MIN
#undef HUGE_VAL
#undef HUGE_VALF
#endif

#ifdef PITCHWISE_HIP_SOURCE
#include <pitchwise_toolkit/hip_language.h>
#else
#define __CUDACC_EXTENDED_LAMBDA__ 1
#define __CUDACC_RELAXED_CONSTEXPR__ 1
/* CUB would want more of NVTX than the toolkit's header has. */
#ifndef CCCL_DISABLE_NVTX
#define CCCL_DISABLE_NVTX
#endif
#ifdef PITCHWISE_AT_RUN_TIME
#define __CUDACC_RTC__ 1
#define __CUDACC_VER_MAJOR__ (CUDA_VERSION / 1000)
#define __CUDACC_VER_MINOR__ (CUDA_VERSION % 1000 / 10)
#endif
#endif

#ifdef PITCHWISE_DEVICE_BY_DEFAULT
#pragma clang force_cuda_host_device begin
#endif
