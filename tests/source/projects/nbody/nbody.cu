// All-pairs accelerations, a tile of bodies at a time.
#include <cstdio>
#include <cstdlib>

#include "gravity.cuh"

#define CHECK(call)                                                    \
  do {                                                                 \
    if (cudaError_t e = (call)) {                                      \
      fprintf(stderr, "line %d: %s\n", __LINE__, cudaGetErrorName(e)); \
      exit(1);                                                         \
    }                                                                  \
  } while (0)

__global__ void accelerate(const float4* bodies, float3* out) {
  extern __shared__ float4 tile[];
  const unsigned i = blockIdx.x * blockDim.x + threadIdx.x;
  float3 sum{};
  for (unsigned t = 0; t < gridDim.x; t++) {
    tile[threadIdx.x] = bodies[t * blockDim.x + threadIdx.x];
    __syncthreads();
#pragma unroll 4
    for (unsigned j = 0; j < blockDim.x; j++) sum += pull(bodies[i], tile[j]);
    __syncthreads();
  }
  out[i] = sum;
}

int main() {
  const int n = 256, block = 64;
  const float epsilon = 0.05f;
  float4 *bodies, *mapped;
  float3* out;
  CHECK(cudaSetDeviceFlags(cudaDeviceMapHost));
  CHECK(cudaHostAlloc(&bodies, n * sizeof(float4), cudaHostAllocMapped));
  CHECK(cudaHostGetDevicePointer(&mapped, bodies, 0));
  CHECK(cudaMallocManaged(&out, n * sizeof(float3)));
  for (int i = 0; i < n; i++) bodies[i] = make_float4(drand48(), drand48(), drand48(), 1.f / n);
  CHECK(cudaMemcpyToSymbol(softening, &epsilon, sizeof epsilon));
  accelerate<<<n / block, block, block * sizeof(float4)>>>(mapped, out);
  CHECK(cudaDeviceSynchronize());

  int wrong = 0;
  for (int i = 0; i < n; i++) {
    float3 error = out[i];
    for (int j = 0; j < n; j++) {
      float3 d{bodies[i].x - bodies[j].x, bodies[i].y - bodies[j].y, bodies[i].z - bodies[j].z};
      error += d * (bodies[j].w * powf(d.x * d.x + d.y * d.y + d.z * d.z + epsilon, -1.5f));
    }
    wrong += !(fabsf(error.x) + fabsf(error.y) + fabsf(error.z) < 1e-4f);
  }
  CHECK(cudaFreeHost(bodies));
  CHECK(cudaFree(out));
  puts(wrong ? "FAILED" : "PASSED");
  return wrong != 0;
}
