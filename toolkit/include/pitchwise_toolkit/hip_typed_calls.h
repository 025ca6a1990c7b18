/* HIP's typed forms for C++. */
#pragma once

/* Programs include the C header within extern "C". */
extern "C++" {
#define PITCHWISE_NAME(name) hip##name
#define PITCHWISE_PROCESSOR_COUNT hipDeviceAttributeMultiprocessorCount
#define PITCHWISE_CACHE_CONFIG hipFuncCache_t
#include <pitchwise_toolkit/typed_calls.h>

template <class _Tp>
PITCHWISE_HOST hipError_t hipHostMalloc(_Tp** pointer, size_t size,
                                        unsigned flags = hipHostMallocDefault) {
  return ::hipHostMalloc((void**)pointer, size, flags);
}

template <class _Tp>
PITCHWISE_HOST hipError_t hipHostAlloc(_Tp** pointer, size_t size) {
  return ::hipHostMalloc((void**)pointer, size, hipHostMallocDefault);
}

template <class _Tp>
PITCHWISE_HOST hipError_t hipOccupancyMaxPotentialBlockSizeWithFlags(int* grid, int* block,
                                                                     _Tp kernel,
                                                                     size_t shared_bytes = 0,
                                                                     int limit = 0,
                                                                     unsigned /*flags*/ = 0) {
  return hipOccupancyMaxPotentialBlockSize(grid, block, kernel, shared_bytes, limit);
}
}
