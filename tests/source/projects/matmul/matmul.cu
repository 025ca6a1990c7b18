// A tiled matrix product, with sizes that are not multiples of the tile.
#include <math.h>
#include <stdio.h>
#include <stdlib.h>

#include "cuda_runtime.h"
#include "device_launch_parameters.h"

#define TILE 16
#define CHECK(call)                                                              \
  do {                                                                           \
    cudaError_t e = (call);                                                      \
    if (e != cudaSuccess) {                                                      \
      fprintf(stderr, "%s:%d: %s\n", __FILE__, __LINE__, cudaGetErrorString(e)); \
      exit(EXIT_FAILURE);                                                        \
    }                                                                            \
  } while (0)

__global__ void __launch_bounds__(TILE* TILE, 2)
    matmul(const float* __restrict__ a, const float* __restrict__ b, float* c, int m, int n,
           int k) {
  __shared__ float as[TILE][TILE], bs[TILE][TILE + 1];
  int tx = threadIdx.x, ty = threadIdx.y;
  int row = blockIdx.y * TILE + ty, col = blockIdx.x * TILE + tx;
  float sum = 0;
  for (int t = 0; t < k; t += TILE) {
    as[ty][tx] = row < m && t + tx < k ? __ldg(&a[row * k + t + tx]) : 0;
    bs[ty][tx] = col < n && t + ty < k ? __ldg(&b[(t + ty) * n + col]) : 0;
    __syncthreads();
#pragma unroll
    for (int i = 0; i < TILE; i++) sum = fmaf(as[ty][i], bs[i][tx], sum);
    __syncthreads();
  }
  if (row < m && col < n) c[row * n + col] = sum;
}

int main(void) {
  enum { M = 70, N = 45, K = 53 };
  static float a[M * K], b[K * N], c[M * N];
  float *da, *db, *dc, ms;
  cudaEvent_t start, stop;
  cudaDeviceProp prop;
  CHECK(cudaGetDeviceProperties(&prop, 0));
  printf("%s: %d.%d, %d SMs, %d-bit bus, %d bytes of L2\n", prop.name, prop.major, prop.minor,
         prop.multiProcessorCount, prop.memoryBusWidth, prop.l2CacheSize);
  for (int i = 0; i < M * K; i++) a[i] = rand() / (float)RAND_MAX;
  for (int i = 0; i < K * N; i++) b[i] = rand() / (float)RAND_MAX;
  CHECK(cudaMalloc((void**)&da, sizeof a));
  CHECK(cudaMalloc((void**)&db, sizeof b));
  CHECK(cudaMalloc((void**)&dc, sizeof c));
  CHECK(cudaMemcpy(da, a, sizeof a, cudaMemcpyHostToDevice));
  CHECK(cudaMemcpy(db, b, sizeof b, cudaMemcpyHostToDevice));
  CHECK(cudaEventCreate(&start));
  CHECK(cudaEventCreate(&stop));
  CHECK(cudaFuncSetCacheConfig(matmul, cudaFuncCachePreferShared));

  dim3 block(TILE, TILE), grid((N + TILE - 1) / TILE, (M + TILE - 1) / TILE);
  CHECK(cudaEventRecord(start));
  matmul<<<grid, block>>>(da, db, dc, M, N, K);
  CHECK(cudaPeekAtLastError());
  CHECK(cudaEventRecord(stop));
  CHECK(cudaEventSynchronize(stop));
  CHECK(cudaEventElapsedTime(&ms, start, stop));
  CHECK(cudaMemcpy(c, dc, sizeof c, cudaMemcpyDeviceToHost));

  int wrong = 0;
  for (int i = 0; i < M * N; i++) {
    double sum = 0;
    for (int j = 0; j < K; j++) sum += a[i / N * K + j] * b[j * N + i % N];
    wrong += !(fabs(sum - c[i]) < 1e-4);
  }
  CHECK(cudaEventDestroy(start));
  CHECK(cudaEventDestroy(stop));
  CHECK(cudaFree(da));
  CHECK(cudaFree(db));
  CHECK(cudaFree(dc));
  CHECK(cudaDeviceReset());
  printf("%.3f ms: %s\n", ms, wrong ? "FAILED" : "PASSED");
  return wrong != 0;
}
