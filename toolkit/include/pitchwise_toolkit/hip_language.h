/* The macros by which a source tells that it is compiled as HIP, and what only HIP's kernels have.
 */
#pragma once

#ifdef PITCHWISE_AT_RUN_TIME
#define __HIPCC_RTC__ 1
#include <hip/hip_fp16.h>
#endif

#ifdef __CUDA_ARCH__
#define __HIP_DEVICE_COMPILE__ 1
#define __HIP_MEMORY_SCOPE_SINGLETHREAD 1
#define __HIP_MEMORY_SCOPE_WAVEFRONT 2
#define __HIP_MEMORY_SCOPE_WORKGROUP 3
#define __HIP_MEMORY_SCOPE_AGENT 4
#define __HIP_MEMORY_SCOPE_SYSTEM 5

/* For PTX, clang 19 has loads and stores only in the relaxed order. */
namespace pitchwise_toolkit {

template <class _Tp>
PITCHWISE_ANYWHERE _Tp ordered_load(const volatile _Tp* address, int order) {
  _Tp value;
  __atomic_load(address, &value, __ATOMIC_RELAXED);
  if (order != __ATOMIC_RELAXED) __nvvm_membar_sys();
  return value;
}

template <class _Tp>
PITCHWISE_ANYWHERE void ordered_store(volatile _Tp* address, typename Same<_Tp>::type value,
                                      int order) {
  if (order != __ATOMIC_RELAXED) __nvvm_membar_sys();
  __atomic_store(address, &value, __ATOMIC_RELAXED);
}

}  // namespace pitchwise_toolkit
#define __atomic_load_n ::pitchwise_toolkit::ordered_load
#define __atomic_store_n ::pitchwise_toolkit::ordered_store
#define __hip_atomic_load(address, order, scope) __atomic_load_n(address, order)
#define __hip_atomic_store(address, value, order, scope) __atomic_store_n(address, value, order)
#endif
#undef __CUDA_ARCH__
#undef __CUDA__
#undef __CUDACC__
#undef __NVPTX__
#undef __PTX__
#undef CUDA_VERSION
#ifndef HIP_API_PER_THREAD_DEFAULT_STREAM
#define PITCHWISE_HIP_HAS_LEGACY_STREAM
#endif
#define __HIP__ 1
#define __HIPCC__ 1
#define __AMDGCN_WAVEFRONT_SIZE 32
#define __AMDGCN_WAVEFRONT_SIZE__ 32

PITCHWISE_DEVICE unsigned __lane_id() { return __nvvm_read_ptx_sreg_laneid(); }
PITCHWISE_DEVICE unsigned long long __lanemask_lt() { return __nvvm_read_ptx_sreg_lanemask_lt(); }
PITCHWISE_DEVICE unsigned long long __lanemask_eq() { return __nvvm_read_ptx_sreg_lanemask_eq(); }
PITCHWISE_DEVICE unsigned long long __lanemask_gt() { return __nvvm_read_ptx_sreg_lanemask_gt(); }
PITCHWISE_DEVICE unsigned __smid() { return __nvvm_read_ptx_sreg_smid(); }
PITCHWISE_DEVICE void atomicAddNoRet(float* address, float value) { atomicAdd(address, value); }
PITCHWISE_DEVICE long long wall_clock64() { return clock64(); }
PITCHWISE_DEVICE void abort() { __trap(); }

/* `result` is what to store in place of `old`. */
#define PITCHWISE_UPDATE(name, T, Bits, result)                                       \
  PITCHWISE_DEVICE T name(T* address, T value) {                                      \
    for (Bits expected = 0;;) {                                                       \
      const T old = __builtin_bit_cast(T, expected);                                  \
      const Bits seen =                                                               \
          atomicCAS((Bits*)address, expected, __builtin_bit_cast(Bits, (T)(result))); \
      if (seen == expected) return old;                                               \
      expected = seen;                                                                \
    }                                                                                 \
  }
#define PITCHWISE_SWAP(T, Bits)                                                                \
  PITCHWISE_DEVICE T atomicCAS(T* address, T expected, T value) {                              \
    return __builtin_bit_cast(T, atomicCAS((Bits*)address, __builtin_bit_cast(Bits, expected), \
                                           __builtin_bit_cast(Bits, value)));                  \
  }
#define PITCHWISE_REAL_ATOMICS(T, Bits)                                                         \
  PITCHWISE_SWAP(T, Bits)                                                                       \
  PITCHWISE_UPDATE(atomicMin, T, Bits, value < old ? value : old)                               \
  PITCHWISE_UPDATE(atomicMax, T, Bits, old < value ? value : old)                               \
  PITCHWISE_DEVICE T atomicSub(T* address, T value) { return atomicAdd(address, -value); }      \
  PITCHWISE_DEVICE T unsafeAtomicAdd(T* address, T value) { return atomicAdd(address, value); } \
  PITCHWISE_DEVICE T safeAtomicAdd(T* address, T value) { return atomicAdd(address, value); }
#define PITCHWISE_AS_LONG_LONG(name)                                                 \
  PITCHWISE_DEVICE unsigned long name(unsigned long* address, unsigned long value) { \
    return name((unsigned long long*)address, (unsigned long long)value);            \
  }
PITCHWISE_REAL_ATOMICS(float, unsigned)
PITCHWISE_REAL_ATOMICS(double, unsigned long long)
PITCHWISE_UPDATE(atomicExch, double, unsigned long long, value)
PITCHWISE_DEVICE unsigned long long atomicSub(unsigned long long* address,
                                              unsigned long long value) {
  return atomicAdd(address, 0 - value);
}
PITCHWISE_SWAP(unsigned long, unsigned long long)
PITCHWISE_AS_LONG_LONG(atomicAdd)
PITCHWISE_AS_LONG_LONG(atomicSub)
PITCHWISE_AS_LONG_LONG(atomicExch)
PITCHWISE_AS_LONG_LONG(atomicMin)
PITCHWISE_AS_LONG_LONG(atomicMax)
PITCHWISE_AS_LONG_LONG(atomicAnd)
PITCHWISE_AS_LONG_LONG(atomicOr)
PITCHWISE_AS_LONG_LONG(atomicXor)
#undef PITCHWISE_AS_LONG_LONG
#undef PITCHWISE_REAL_ATOMICS
#undef PITCHWISE_SWAP
#undef PITCHWISE_UPDATE
