// A program on the CUDA driver API that knows nothing of Pitchwise. With no GPU, start it as
//   pitchwise run -- example_driver_api
// One stream uploads a frame and raises a flag; another waits for the flag and cuts out a tile.
// It loads the driver by name and declares what it uses, so that it builds without cuda.h.
#include <dlfcn.h>
#include <stdio.h>
#include <stdlib.h>

typedef unsigned long long CUdeviceptr;
typedef struct CUstream_st* CUstream;
enum { CU_MEMORYTYPE_HOST = 1, CU_MEMORYTYPE_DEVICE = 2, CU_STREAM_NON_BLOCKING = 1 };

typedef struct {
  size_t x, y;
  int type;
  void* host;
  CUdeviceptr device;
  void* array;
  size_t pitch;
} End;

typedef struct {
  End src, dst;
  size_t width, height;
} CUDA_MEMCPY2D;

static void* driver;

static void (*entry(const char* name))(void) {
  void (*function)(void) = NULL;
  *(void**)&function = dlsym(driver, name);
  return function;
}

static void check(const char* name, int code) {
  if (code == 0) return;
  fprintf(stderr, "%s failed with %d\n", name, code);
  exit(1);
}

// NOLINTNEXTLINE(bugprone-macro-parentheses): `parameters` is a list of types
#define CALL(name, parameters, ...) check(#name, ((int(*) parameters)entry(#name))(__VA_ARGS__))

static const size_t width = 1920, height = 1080, side = 64, left = 700, top = 300;

static unsigned char pixel(size_t x, size_t y) { return (unsigned char)((x * 7) + (y * 13)); }

int main(void) {
  driver = dlopen("libcuda.so.1", RTLD_NOW);
  if (driver == NULL) {
    fprintf(stderr, "%s\nWith no CUDA driver, start this with `pitchwise run`.\n", dlerror());
    return 1;
  }
  char name[64];
  void* context = NULL;
  CALL(cuInit, (unsigned), 0);
  CALL(cuDeviceGetName, (char*, int, int), name, sizeof(name), 0);
  CALL(cuDevicePrimaryCtxRetain, (void**, int), &context, 0);
  CALL(cuCtxSetCurrent, (void*), context);

  unsigned char* frame = NULL;
  unsigned char* tile = NULL;
  CUdeviceptr image = 0;
  CUdeviceptr flag = 0;
  size_t pitch = 0;
  CALL(cuMemAllocHost_v2, (unsigned char**, size_t), &frame, width * height);
  CALL(cuMemAllocHost_v2, (unsigned char**, size_t), &tile, side * side);
  CALL(cuMemAllocPitch_v2, (CUdeviceptr*, size_t*, size_t, size_t, unsigned), &image, &pitch, width,
       height, 4);
  CALL(cuMemAlloc_v2, (CUdeviceptr*, size_t), &flag, 4);
  CALL(cuMemsetD32_v2, (CUdeviceptr, unsigned, size_t), flag, 0, 1);
  CALL(cuStreamSynchronize, (CUstream), NULL);
  for (size_t i = 0; i < width * height; ++i) frame[i] = pixel(i % width, i / width);

  CUstream producer = NULL;
  CUstream consumer = NULL;
  CALL(cuStreamCreate, (CUstream*, unsigned), &producer, CU_STREAM_NON_BLOCKING);
  CALL(cuStreamCreate, (CUstream*, unsigned), &consumer, CU_STREAM_NON_BLOCKING);

  // The consumer's work is queued first, so a driver that ran streams inline would never return.
  const CUDA_MEMCPY2D cut = {{left, top, CU_MEMORYTYPE_DEVICE, NULL, image, NULL, pitch},
                             {0, 0, CU_MEMORYTYPE_HOST, tile, 0, NULL, side},
                             side,
                             side};
  CALL(cuStreamWaitValue32_v2, (CUstream, CUdeviceptr, unsigned, unsigned), consumer, flag, 1, 0);
  CALL(cuMemcpy2DAsync_v2, (const CUDA_MEMCPY2D*, CUstream), &cut, consumer);

  const CUDA_MEMCPY2D upload = {{0, 0, CU_MEMORYTYPE_HOST, frame, 0, NULL, width},
                                {0, 0, CU_MEMORYTYPE_DEVICE, NULL, image, NULL, pitch},
                                width,
                                height};
  CALL(cuMemcpy2DAsync_v2, (const CUDA_MEMCPY2D*, CUstream), &upload, producer);
  CALL(cuStreamWriteValue32_v2, (CUstream, CUdeviceptr, unsigned, unsigned), producer, flag, 1, 0);
  CALL(cuStreamSynchronize, (CUstream), consumer);

  size_t wrong = 0;
  for (size_t i = 0; i < side * side; ++i)
    wrong += tile[i] != pixel(left + (i % side), top + (i / side));
  printf(
      "A CUDA driver program on \"%s\": a frame went up at pitch %zu,\n"
      "and a tile came back on another stream with %zu wrong bytes.\n",
      name, pitch, wrong);
  CALL(cuStreamSynchronize, (CUstream), producer);
  CALL(cuMemFree_v2, (CUdeviceptr), flag);
  CALL(cuMemFree_v2, (CUdeviceptr), image);
  CALL(cuMemFreeHost, (void*), tile);
  CALL(cuMemFreeHost, (void*), frame);
  return wrong == 0 ? 0 : 1;
}
