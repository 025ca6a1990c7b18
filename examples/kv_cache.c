// An inference server swaps KV-cache blocks out to the host and back into other slots, with one
// launch each way. Only the name of the batch call is Pitchwise's. With no GPU, start it as
//   pitchwise run -- example_kv_cache
// It loads the driver by name and declares what it uses, so that it builds without NVIDIA's cuda.h.
#define PITCHWISE_WITHOUT_CUDA_H
#include <dlfcn.h>
#include <pitchwise/cuda.h>
#include <stdio.h>
#include <stdlib.h>

typedef unsigned long long CUdeviceptr;
typedef struct CUstream_st* CUstream;
typedef struct CUmemcpyAttributes_st {
  int srcAccessOrder;
  int srcLocHint[2], dstLocHint[2];
  unsigned flags;
} CUmemcpyAttributes;
enum { CU_MEMCPY_SRC_ACCESS_ORDER_STREAM = 1, CU_STREAM_NON_BLOCKING = 1 };

static void* driver;

static void (*entry(const char* name))(void) {
  void (*function)(void) = NULL;
  *(void**)&function = dlsym(driver, name);
  return function;
}

static void check(const char* what, int code) {
  if (code == 0) return;
  fprintf(stderr, "error %d from %s\n", code, what);
  exit(1);
}

// NOLINTNEXTLINE(bugprone-macro-parentheses): `parameters` is a list of types
#define CALL(name, parameters, ...) check(#name, ((int(*) parameters)entry(#name))(__VA_ARGS__))

enum { blocks = 1000, slots = 2 * blocks };
static const size_t block_bytes = 4096;

// A sequence's blocks lie scattered over the even slots, and come back into the odd ones.
static size_t slot_of(size_t block) { return 2 * (block * 387 % blocks); }
static unsigned char byte_at(size_t offset) { return (unsigned char)(offset % 251); }

static void move_blocks(const CUdeviceptr* dsts, const CUdeviceptr* srcs, CUstream stream) {
  size_t sizes[blocks];
  for (size_t i = 0; i < blocks; ++i) sizes[i] = block_bytes;
  const CUmemcpyAttributes attributes = {.srcAccessOrder = CU_MEMCPY_SRC_ACCESS_ORDER_STREAM};
  const size_t first = 0;
  const int code =
      pitchwise_cuMemcpyBatchAsync(dsts, srcs, sizes, blocks, &attributes, &first, 1, stream);
  check(pitchwise_last_error(), code);
}

int main(void) {
  driver = dlopen("libcuda.so.1", RTLD_NOW);
  if (driver == NULL) {
    fprintf(stderr, "%s\nWith no CUDA driver, start this with `pitchwise run`.\n", dlerror());
    return 1;
  }
  char name[64];
  void* context = NULL;
  CUstream stream = NULL;
  CALL(cuInit, (unsigned), 0);
  CALL(cuDeviceGetName, (char*, int, int), name, sizeof(name), 0);
  CALL(cuDevicePrimaryCtxRetain, (void**, int), &context, 0);
  CALL(cuCtxSetCurrent, (void*), context);
  CALL(cuStreamCreate, (CUstream*, unsigned), &stream, CU_STREAM_NON_BLOCKING);

  const size_t cache_bytes = slots * block_bytes;
  CUdeviceptr cache = 0;
  CUdeviceptr swap = 0;
  unsigned char* image = NULL;
  CALL(cuMemAlloc_v2, (CUdeviceptr*, size_t), &cache, cache_bytes);
  CALL(cuMemAllocHost_v2, (CUdeviceptr*, size_t), &swap, blocks * block_bytes);
  CALL(cuMemAllocHost_v2, (unsigned char**, size_t), &image, cache_bytes);
  for (size_t i = 0; i < cache_bytes; ++i) image[i] = byte_at(i);
  CALL(cuMemcpyHtoDAsync_v2, (CUdeviceptr, void*, size_t, CUstream), cache, image, cache_bytes,
       stream);

  CUdeviceptr on_device[blocks];
  CUdeviceptr on_host[blocks];
  for (size_t i = 0; i < blocks; ++i) {
    on_device[i] = cache + (slot_of(i) * block_bytes);
    on_host[i] = swap + (i * block_bytes);
  }
  move_blocks(on_host, on_device, stream);
  for (size_t i = 0; i < blocks; ++i) on_device[i] += block_bytes;
  move_blocks(on_device, on_host, stream);

  CALL(cuMemcpyDtoHAsync_v2, (void*, CUdeviceptr, size_t, CUstream), image, cache, cache_bytes,
       stream);
  CALL(cuStreamSynchronize, (CUstream), stream);
  size_t wrong = 0;
  for (size_t i = 0; i < cache_bytes; ++i) {
    wrong += image[i] != byte_at(i - (i / block_bytes % 2 * block_bytes));
  }
  printf("%d blocks of %zu bytes left \"%s\" and came back with %zu wrong bytes.\n", blocks,
         block_bytes, name, wrong);
  CALL(cuMemFreeHost, (void*), image);
  CALL(cuMemFreeHost, (CUdeviceptr), swap);
  CALL(cuMemFree_v2, (CUdeviceptr), cache);
  return wrong == 0 ? 0 : 1;
}
