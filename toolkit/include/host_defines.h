/* The qualifiers of CUDA and HIP. In a source of neither they mean nothing. */
#pragma once

#ifdef PITCHWISE_HAS_DEVICE_CODE
#define __host__ __attribute__((host))
#define __device__ __attribute__((device))
#define __global__ __attribute__((global))
#define __shared__ __attribute__((shared))
#define __constant__ __attribute__((constant))
#define __grid_constant__
#define __launch_bounds__(...) __attribute__((launch_bounds(__VA_ARGS__)))
/* To the device it is an ordinary variable. The host's pass registers it as managed. */
#ifdef __CUDA_ARCH__
#define __managed__ __attribute__((device))
#else
#define __managed__ __attribute__((managed))
#endif
#else
#define __host__
#define __device__
#define __global__
#define __shared__
#define __constant__
#define __managed__
#define __launch_bounds__(...)
#endif

#define __forceinline__ __inline__ __attribute__((always_inline))
#define __maxnreg__(count)
#define __align__(bytes) __attribute__((aligned(bytes)))
#define CUDARTAPI
#define CUDART_CB

/* The toolkit's template parameters have names such as _Tp, since programs define T and N. */

/* For the toolkit's own functions. With no lines of their own, findings name their callers'. */
#ifdef __clang__
#define PITCHWISE_INLINE __inline__ __attribute__((always_inline, nodebug))
#else
#define PITCHWISE_INLINE __inline__ __attribute__((always_inline))
#endif
#define PITCHWISE_HOST static PITCHWISE_INLINE
#define PITCHWISE_METHOD __host__ __device__ PITCHWISE_INLINE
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
#ifdef HIP_API_PER_THREAD_DEFAULT_STREAM
#define PITCHWISE_SPT(name) __asm__(#name "_spt")
#else
#define PITCHWISE_SPT(name) __asm__(#name)
#endif

/* Without these names, Thrust 1.x undefines the qualifiers. */
#define __HOST_DEFINES_H__
#define __DRIVER_TYPES_H__
