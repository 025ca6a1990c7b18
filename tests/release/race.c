// A CUDA program with a race, a refused call and a leak. It prints the number of devices and the
// memory of the first.
#include <stdio.h>

int cuInit(unsigned flags);
int cuDeviceGetCount(int* count);
int cuDeviceTotalMem_v2(size_t* bytes, int device);
int cuDevicePrimaryCtxRetain(void** context, int device);
int cuCtxSetCurrent(void* context);
int cuCtxSynchronize(void);
int cuMemAlloc_v2(unsigned long long* address, size_t size);
int cuStreamCreate(void** stream, unsigned flags);
int cuMemsetD2D8Async(unsigned long long to, size_t pitch, unsigned char value, size_t width,
                      size_t rows, void* stream);

static void draw_tile(unsigned long long image) {
  void* stream = NULL;
  cuStreamCreate(&stream, 1);
  cuMemsetD2D8Async(image, 64, 1, 32, 16, stream);
}

int main(void) {
  void* context = NULL;
  int devices = 0;
  size_t bytes = 0;
  unsigned long long image = 0;
  cuInit(0);
  cuDeviceGetCount(&devices);
  cuDeviceTotalMem_v2(&bytes, 0);
  printf("%d %zu\n", devices, bytes);
  cuDevicePrimaryCtxRetain(&context, 0);
  cuCtxSetCurrent(context);
  cuMemAlloc_v2(NULL, 1);
  cuMemAlloc_v2(&image, 4096);
  draw_tile(image);
  draw_tile(image + 16);
  return cuCtxSynchronize();
}
