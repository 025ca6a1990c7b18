// A seven-point stencil in pitched 3D memory.
#include <cstdio>
#include <cstdlib>

#include "stencil.cuh"

#define CHECK(call)                                                    \
  do {                                                                 \
    if (cudaError_t e = (call)) {                                      \
      fprintf(stderr, "line %d: %s\n", __LINE__, cudaGetErrorName(e)); \
      exit(1);                                                         \
    }                                                                  \
  } while (0)

constexpr int NX = 19, NY = 14, NZ = 10, STEPS = 6;

__global__ void step(cudaPitchedPtr in, cudaPitchedPtr out, int3 size) {
  int x = 1 + blockIdx.x * blockDim.x + threadIdx.x;
  int y = 1 + blockIdx.y * blockDim.y + threadIdx.y;
  int z = 1 + blockIdx.z * blockDim.z + threadIdx.z;
  if (x < size.x - 1 && y < size.y - 1 && z < size.z - 1) at(out, x, y, z) = relax(in, x, y, z);
}

int main() {
  static double cells[3][NZ][NY][NX];
  cudaExtent extent = make_cudaExtent(NX * sizeof(double), NY, NZ);
  cudaPitchedPtr host[3], device[2];
  for (int i = 0; i < 3; i++) host[i] = make_cudaPitchedPtr(cells[i], extent.width, NX, NY);
  cells[0][NZ / 2][NY / 2][NX / 2] = 1000;
  for (auto& volume : device) {
    CHECK(cudaMalloc3D(&volume, extent));
    CHECK(cudaMemset3D(volume, 0, extent));
  }
  cudaMemcpy3DParms copy = {0};
  copy.srcPtr = host[0];
  copy.dstPtr = device[0];
  copy.extent = extent;
  copy.kind = cudaMemcpyHostToDevice;
  CHECK(cudaMemcpy3D(&copy));

  for (int t = 0; t < STEPS; t++) {
    step<<<dim3(3, 3, 2), dim3(8, 4, 4)>>>(device[t & 1], device[~t & 1], make_int3(NX, NY, NZ));
    for (int z = 1; z < NZ - 1; z++)
      for (int y = 1; y < NY - 1; y++)
        for (int x = 1; x < NX - 1; x++) at(host[~t & 1], x, y, z) = relax(host[t & 1], x, y, z);
  }
  copy.srcPtr = device[STEPS & 1];
  copy.dstPtr = host[2];
  copy.kind = cudaMemcpyDeviceToHost;
  CHECK(cudaMemcpy3D(&copy));

  int wrong = 0;
  for (int z = 0; z < NZ; z++)
    for (int y = 0; y < NY; y++)
      for (int x = 0; x < NX; x++)
        wrong += !(fabs(cells[2][z][y][x] - cells[STEPS & 1][z][y][x]) < 1e-9);
  for (auto& volume : device) CHECK(cudaFree(volume.ptr));
  puts(wrong ? "FAILED" : "PASSED");
  return wrong != 0;
}
