#include <hip/hip_runtime.h>

// The brightest voxel along z.
extern "C" __global__ void brightest(const short* volume, short* image, int depth) {
  int pixel = blockIdx.x * blockDim.x + threadIdx.x, best = 0;
  for (int z = 0; z < depth; z++) best = max(best, volume[z * gridDim.x * blockDim.x + pixel]);
  image[pixel] = best;
}
