// The CUDA driver calls that the benchmark makes, as any client declares them.
#pragma once

#include <cstddef>
#include <cstdint>
#include <pitchwise/vendor.hpp>

#include "check.hpp"

extern "C" {
int cuInit(unsigned flags);
int cuDevicePrimaryCtxRetain(void** context, int device);
int cuCtxSetCurrent(void* context);
int cuCtxSynchronize();
int cuMemAlloc_v2(unsigned char** pointer, std::size_t size);
int cuMemFree_v2(void* pointer);
int cuMemAllocHost_v2(std::uint32_t** pointer, std::size_t size);
int cuMemGetAddressRange_v2(unsigned char** start, std::size_t* size, const void* pointer);
int cuMemcpyAsync(void* dst, const void* src, std::size_t size, void* stream);
int cuMemcpy2DAsync_v2(const pitchwise::vendor::cuda::CUDA_MEMCPY2D* copy, void* stream);
int cuMemsetD8Async(void* dst, unsigned char value, std::size_t size, void* stream);
int cuStreamCreate(void** stream, unsigned flags);
int cuStreamDestroy_v2(void* stream);
int cuStreamSynchronize(void* stream);
int cuStreamWaitEvent(void* stream, void* event, unsigned flags);
int cuStreamWaitValue32_v2(void* stream, const void* word, std::uint32_t value, unsigned flags);
int cuStreamWriteValue32_v2(void* stream, void* word, std::uint32_t value, unsigned flags);
int cuEventCreate(void** event, unsigned flags);
int cuEventRecord(void* event, void* stream);
int cuModuleGetFunction(void** function, void* module, const char* name);
int cuLaunchKernel(void* function, unsigned grid_x, unsigned grid_y, unsigned grid_z,
                   unsigned block_x, unsigned block_y, unsigned block_z, unsigned shared_bytes,
                   void* stream, void** arguments, void** extra);
}

namespace bench {

inline unsigned char* device_bytes(std::size_t size) {
  unsigned char* memory = nullptr;
  check(cuMemAlloc_v2(&memory, size));
  return memory;
}

inline void* new_stream() {
  void* stream = nullptr;
  check(cuStreamCreate(&stream, 1));
  return stream;
}

/// Each prints a table, and throws if a result is wrong.
void time_large_copies();
void time_tiny_copies();
void measure_blocked_streams();
void time_look_ups();
void measure_memory_over_time();

}  // namespace bench
