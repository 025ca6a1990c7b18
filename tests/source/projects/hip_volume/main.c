// Crops a box out of a scan and projects it, from C, with a kernel in a code object.
#include <hip/hip_runtime_api.h>
#include <stdio.h>
#include <stdlib.h>

#define HIP_CHECK(call)                                                 \
  do {                                                                  \
    hipError_t e = (call);                                              \
    if (e != hipSuccess) {                                              \
      fprintf(stderr, "line %d: %s\n", __LINE__, hipGetErrorString(e)); \
      exit(1);                                                          \
    }                                                                   \
  } while (0)

enum { SIDE = 24, W = 16, H = 10, D = 7, X = 3, Y = 5, Z = 9 };

int main(void) {
  static short scan[SIDE][SIDE][SIDE], image[H][W];
  for (int i = 0; i < SIDE * SIDE * SIDE; i++)
    scan[i / SIDE / SIDE][i / SIDE % SIDE][i % SIDE] = rand() % 4096;
  hipModule_t module;
  hipFunction_t kernel;
  struct {
    hipDeviceptr_t volume, image;
    int depth;
  } arguments = {.depth = D};
  HIP_CHECK(hipInit(0));
  HIP_CHECK(hipModuleLoad(&module, "kernel.hsaco"));
  HIP_CHECK(hipModuleGetFunction(&kernel, module, "brightest"));
  HIP_CHECK(hipMalloc(&arguments.volume, D * sizeof image));
  HIP_CHECK(hipMalloc(&arguments.image, sizeof image));

  HIP_MEMCPY3D crop = {
      .srcXInBytes = X * sizeof(short),
      .srcY = Y,
      .srcZ = Z,
      .srcMemoryType = hipMemoryTypeHost,
      .srcHost = scan,
      .srcPitch = sizeof scan[0][0],
      .srcHeight = SIDE,
      .dstMemoryType = hipMemoryTypeDevice,
      .dstDevice = arguments.volume,
      .dstPitch = sizeof image[0],
      .dstHeight = H,
      .WidthInBytes = sizeof image[0],
      .Height = H,
      .Depth = D,
  };
  HIP_CHECK(hipDrvMemcpy3D(&crop));
  size_t size = sizeof arguments;
  void* extra[] = {HIP_LAUNCH_PARAM_BUFFER_POINTER, &arguments, HIP_LAUNCH_PARAM_BUFFER_SIZE, &size,
                   HIP_LAUNCH_PARAM_END};
  HIP_CHECK(hipModuleLaunchKernel(kernel, H, 1, 1, W, 1, 1, 0, NULL, NULL, extra));
  HIP_CHECK(hipMemcpyDtoH(image, arguments.image, sizeof image));

  int wrong = 0;
  for (int y = 0; y < H; y++)
    for (int x = 0; x < W; x++) {
      short best = 0;
      for (int z = Z; z < Z + D; z++)
        if (scan[z][Y + y][X + x] > best) best = scan[z][Y + y][X + x];
      wrong += image[y][x] != best;
    }
  HIP_CHECK(hipFree(arguments.volume));
  HIP_CHECK(hipFree(arguments.image));
  HIP_CHECK(hipModuleUnload(module));
  puts(wrong ? "FAILED" : "PASSED");
  return wrong != 0;
}
