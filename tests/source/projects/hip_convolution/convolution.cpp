// Blurs a pitched RGBA image with weights in constant memory.
#include <stdio.h>
#include <stdlib.h>

#include "hip/hip_runtime.h"

#define HIP_CHECK(call)                                                 \
  do {                                                                  \
    hipError_t e = (call);                                              \
    if (e != hipSuccess) {                                              \
      fprintf(stderr, "line %d: %s\n", __LINE__, hipGetErrorString(e)); \
      exit(1);                                                          \
    }                                                                   \
  } while (0)

const int W = 50, H = 30;
__constant__ float weights[3][3];

template <int Radius, typename Pixel>
__global__ void blur(const Pixel* in, Pixel* out, size_t pitch) {
  int x = hipBlockIdx_x * hipBlockDim_x + hipThreadIdx_x;
  int y = hipBlockIdx_y * hipBlockDim_y + hipThreadIdx_y;
  if (x >= W || y >= H) return;
  float4 sum = make_float4(0, 0, 0, 0);
  for (int j = -Radius; j <= Radius; j++)
    for (int i = -Radius; i <= Radius; i++) {
      Pixel p = in[min(max(y + j, 0), H - 1) * pitch + min(max(x + i, 0), W - 1)];
      sum += make_float4(p.x, p.y, p.z, p.w) * weights[j + Radius][i + Radius];
    }
  out[y * pitch + x] = make_uchar4(sum.x, sum.y, sum.z, sum.w);
}

static int inside(int i, int size) { return i < 0 ? 0 : i < size ? i : size - 1; }

int main() {
  static unsigned char image[H][W][4], result[H][W][4];
  float filter[3][3];
  for (int i = 0; i < 9; i++) filter[i / 3][i % 3] = (1 + i / 3 % 2) * (1 + i % 3 % 2) / 16.f;
  for (int i = 0; i < H * W * 4; i++) image[i / 4 / W][i / 4 % W][i % 4] = rand();
  hipDeviceProp_t properties;
  HIP_CHECK(hipGetDeviceProperties(&properties, 0));
  printf("%s (%s)\n", properties.name, properties.gcnArchName);
  uchar4 *in, *out;
  size_t pitch;
  HIP_CHECK(hipMallocPitch((void**)&in, &pitch, W * 4, H));
  HIP_CHECK(hipMalloc(&out, pitch * H));
  HIP_CHECK(hipMemcpyToSymbol(HIP_SYMBOL(weights), filter, sizeof filter));
  HIP_CHECK(hipMemcpy2D(in, pitch, image, W * 4, W * 4, H, hipMemcpyHostToDevice));
  hipLaunchKernelGGL(HIP_KERNEL_NAME(blur<1, uchar4>), dim3(4, 4), dim3(16, 8), 0, 0, in, out,
                     pitch / 4);
  HIP_CHECK(hipGetLastError());
  HIP_CHECK(hipMemcpy2D(result, W * 4, out, pitch, W * 4, H, hipMemcpyDeviceToHost));

  int wrong = 0;
  for (int i = 0; i < H * W * 4; i++) {
    int y = i / 4 / W, x = i / 4 % W;
    float sum = 0;
    for (int k = 0; k < 9; k++)
      sum +=
          filter[k / 3][k % 3] * image[inside(y + k / 3 - 1, H)][inside(x + k % 3 - 1, W)][i % 4];
    wrong += result[y][x][i % 4] != (int)sum;
  }
  HIP_CHECK(hipFree(in));
  HIP_CHECK(hipFree(out));
  puts(wrong ? "FAILED" : "PASSED");
  return wrong != 0;
}
