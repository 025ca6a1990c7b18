/* threadIdx and its like. They cannot be macros, since the host's code uses their names for its own
   variables. clang's own cannot be copied. */
#pragma once

#define PITCHWISE_AXIS(special, axis)                    \
  __declspec(property(get = read_##axis)) unsigned axis; \
  PITCHWISE_DEVICE unsigned read_##axis() { return __nvvm_read_ptx_sreg_##special##_##axis(); }
#define PITCHWISE_INDEX(name, special)                                       \
  struct __pitchwise_##name {                                                \
    PITCHWISE_AXIS(special, x)                                               \
    PITCHWISE_AXIS(special, y)                                               \
    PITCHWISE_AXIS(special, z)                                               \
    __device__ PITCHWISE_INLINE operator dim3() const { return {x, y, z}; }  \
    __device__ PITCHWISE_INLINE operator uint3() const { return {x, y, z}; } \
  };                                                                         \
  extern const __device__ __attribute__((weak)) __pitchwise_##name name;
PITCHWISE_INDEX(threadIdx, tid)
PITCHWISE_INDEX(blockIdx, ctaid)
PITCHWISE_INDEX(blockDim, ntid)
PITCHWISE_INDEX(gridDim, nctaid)
#undef PITCHWISE_INDEX
#undef PITCHWISE_AXIS

__device__ const int warpSize = 32;
