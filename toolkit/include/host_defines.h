/* CUDA's qualifiers. Outside a .cu file they mean nothing. */
#pragma once

#ifdef __CUDA__
#define __host__ __attribute__((host))
#define __device__ __attribute__((device))
#define __global__ __attribute__((global))
#define __shared__ __attribute__((shared))
#define __constant__ __attribute__((constant))
#define __grid_constant__
#define __launch_bounds__(...) __attribute__((launch_bounds(__VA_ARGS__)))
/* clang would quietly give the host a variable of its own. */
#define __managed__      \
  __attribute__((device, \
                 unavailable("Pitchwise has no __managed__ variables; use cudaMallocManaged")))
#else
#define __host__
#define __device__
#define __global__
#define __shared__
#define __constant__
#define __launch_bounds__(...)
#endif

#define __forceinline__ __inline__ __attribute__((always_inline))
#define __align__(bytes) __attribute__((aligned(bytes)))
#define CUDARTAPI
#define CUDART_CB

/* For the toolkit's own functions. With no lines of their own, findings name their callers'. */
#define PITCHWISE_INLINE __inline__ __attribute__((always_inline, nodebug))
#define PITCHWISE_DEVICE static __device__ PITCHWISE_INLINE
#define PITCHWISE_ANYWHERE static __host__ __device__ PITCHWISE_INLINE

#ifdef __cplusplus
#define PITCHWISE_C extern "C"
#define PITCHWISE_DEFAULT(value) = value
#else
#define PITCHWISE_C extern
#define PITCHWISE_DEFAULT(value)
#endif

/* The name that a call is exported under. Those that use the default stream have a second one. */
#define PITCHWISE_AS(name) __asm__(#name)
#ifdef CUDA_API_PER_THREAD_DEFAULT_STREAM
#define PITCHWISE_PTDS(name) __asm__(#name "_ptds")
#define PITCHWISE_PTSZ(name) __asm__(#name "_ptsz")
#else
#define PITCHWISE_PTDS(name) __asm__(#name)
#define PITCHWISE_PTSZ(name) __asm__(#name)
#endif
