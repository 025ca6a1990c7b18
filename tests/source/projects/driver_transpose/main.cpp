// Transposes a window of an image through the driver API alone.
#include <cuda.h>

#include <cstdio>
#include <cstdlib>

#define DRIVER(call)                                    \
  do {                                                  \
    if (CUresult r = (call)) {                          \
      const char* text;                                 \
      cuGetErrorString(r, &text);                       \
      fprintf(stderr, "line %d: %s\n", __LINE__, text); \
      exit(1);                                          \
    }                                                   \
  } while (0)

int main() {
  const int W = 37, H = 21, LEFT = 5, TOP = 3;
  static int image[32][48], result[W][H];
  for (auto& row : image)
    for (int& pixel : row) pixel = rand();
  CUdevice device;
  CUcontext context;
  CUmodule module;
  CUfunction kernel;
  DRIVER(cuInit(0));
  DRIVER(cuDeviceGet(&device, 0));
  DRIVER(cuDevicePrimaryCtxRetain(&context, device));
  DRIVER(cuCtxPushCurrent(context));
  DRIVER(cuModuleLoad(&module, "kernel.ptx"));
  DRIVER(cuModuleGetFunction(&kernel, module, "transpose"));

  CUDA_MEMCPY2D up = {}, down = {};
  DRIVER(cuMemAllocPitch(&up.dstDevice, &up.dstPitch, W * sizeof(int), H, sizeof(int)));
  DRIVER(cuMemAllocPitch(&down.srcDevice, &down.srcPitch, H * sizeof(int), W, sizeof(int)));
  up.srcMemoryType = down.dstMemoryType = CU_MEMORYTYPE_HOST;
  up.dstMemoryType = down.srcMemoryType = CU_MEMORYTYPE_DEVICE;
  up.srcHost = image;
  up.srcPitch = sizeof image[0];
  up.srcXInBytes = LEFT * sizeof(int);
  up.srcY = TOP;
  up.WidthInBytes = W * sizeof(int);
  up.Height = H;
  down.dstHost = result;
  down.dstPitch = down.WidthInBytes = sizeof result[0];
  down.Height = W;

  int in_pitch = up.dstPitch / sizeof(int), out_pitch = down.srcPitch / sizeof(int);
  int width = W, height = H;
  void* arguments[] = {&up.dstDevice, &in_pitch, &down.srcDevice, &out_pitch, &width, &height};
  DRIVER(cuMemcpy2D(&up));
  DRIVER(cuLaunchKernel(kernel, 3, 2, 1, 16, 16, 1, 0, nullptr, arguments, nullptr));
  DRIVER(cuMemcpy2D(&down));

  int wrong = 0;
  for (int y = 0; y < H; y++)
    for (int x = 0; x < W; x++) wrong += result[x][y] != image[TOP + y][LEFT + x];
  DRIVER(cuMemFree(up.dstDevice));
  DRIVER(cuMemFree(down.srcDevice));
  DRIVER(cuModuleUnload(module));
  DRIVER(cuCtxPopCurrent(nullptr));
  DRIVER(cuDevicePrimaryCtxRelease(device));
  puts(wrong ? "FAILED" : "PASSED");
  return wrong != 0;
}
