// Jacobi sweeps over two devices, each driven by a host thread, which swap their edge rows.
#include <pthread.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>

#define CHECK(call)                                                    \
  do {                                                                 \
    if (cudaError_t e = (call)) {                                      \
      fprintf(stderr, "line %d: %s\n", __LINE__, cudaGetErrorName(e)); \
      exit(1);                                                         \
    }                                                                  \
  } while (0)

const int W = 64, ROWS = 16, STEPS = 8;  // ROWS for each device, between two halo rows
const size_t ROW = W * sizeof(float);
static float reference[2][2 * ROWS + 2][W], result[2 * ROWS + 2][W], *slab[2][2];
static int devices;
static pthread_barrier_t barrier;

__host__ __device__ float average(const float* p) { return (p[-1] + p[1] + p[-W] + p[W]) / 4; }

__global__ void sweep(const float* in, float* out) {
  int i = (blockIdx.x + 1) * W + threadIdx.x;
  if (threadIdx.x > 0 && threadIdx.x < W - 1) out[i] = average(in + i);
}

static void* work(void* argument) {
  int rank = (int)(intptr_t)argument, me = rank % devices, peer = (1 - rank) % devices, can = 0;
  CHECK(cudaSetDevice(me));
  if (me != peer) CHECK(cudaDeviceCanAccessPeer(&can, me, peer));
  if (can) CHECK(cudaDeviceEnablePeerAccess(peer, 0));
  for (float*& p : slab[rank]) {
    CHECK(cudaMalloc(&p, (ROWS + 2) * ROW));
    CHECK(cudaMemcpy(p, reference[0][rank * ROWS], (ROWS + 2) * ROW, cudaMemcpyDefault));
  }
  CHECK(cudaStreamSynchronize(cudaStreamPerThread));
  pthread_barrier_wait(&barrier);
  for (int t = 0; t < STEPS; t++) {
    float *out = slab[rank][~t & 1], *other = slab[1 - rank][~t & 1];
    sweep<<<ROWS, W>>>(slab[rank][t & 1], out);
    CHECK(cudaMemcpyPeerAsync(other + (rank ? ROWS + 1 : 0) * W, peer, out + (rank ? 1 : ROWS) * W,
                              me, ROW, cudaStreamPerThread));
    CHECK(cudaStreamSynchronize(cudaStreamPerThread));
    pthread_barrier_wait(&barrier);
  }
  CHECK(cudaMemcpy(result[1 + rank * ROWS], slab[rank][STEPS & 1] + W, ROWS * ROW,
                   cudaMemcpyDefault));
  for (float* p : slab[rank]) CHECK(cudaFree(p));
  return NULL;
}

int main() {
  CHECK(cudaGetDeviceCount(&devices));
  for (int y = 0; y < 2 * ROWS + 2; y++)
    for (int x = 0; x < W; x++) reference[0][y][x] = reference[1][y][x] = rand() % 100;
  pthread_t threads[2];
  pthread_barrier_init(&barrier, NULL, 2);
  for (intptr_t rank = 0; rank < 2; rank++) pthread_create(&threads[rank], NULL, work, (void*)rank);
  for (pthread_t thread : threads) pthread_join(thread, NULL);
  pthread_barrier_destroy(&barrier);

  for (int t = 0; t < STEPS; t++)
    for (int y = 1; y <= 2 * ROWS; y++)
      for (int x = 1; x < W - 1; x++) reference[~t & 1][y][x] = average(&reference[t & 1][y][x]);
  int wrong = 0;
  for (int y = 1; y <= 2 * ROWS; y++)
    for (int x = 0; x < W; x++)
      wrong += !(fabsf(result[y][x] - reference[STEPS & 1][y][x]) < 1e-3f);
  printf("%d devices: %s\n", devices, wrong ? "FAILED" : "PASSED");
  return wrong != 0;
}
