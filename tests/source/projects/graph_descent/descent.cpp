// Gradient descent as a captured graph that forks, and is updated with a new rate.
#include <cuda_runtime.h>

#include <cassert>
#include <cmath>
#include <cstdio>
#include <cstdlib>

#define CHECK(call)                                                    \
  do {                                                                 \
    if (cudaError_t e = (call)) {                                      \
      fprintf(stderr, "line %d: %s\n", __LINE__, cudaGetErrorName(e)); \
      exit(1);                                                         \
    }                                                                  \
  } while (0)

constexpr int N = 128;

__global__ void gradient(const float* w, float* g, int first) {
  int i = first + threadIdx.x;
  assert(i < N);
  g[i] = 2 * (w[i] - i);
}

__global__ void update(float* w, const float* g, float rate) {
  w[threadIdx.x] -= rate * g[threadIdx.x];
}

static void CUDART_CB count(void* steps) { ++*static_cast<int*>(steps); }

int main() {
  cudaStream_t stream, side;
  cudaEvent_t fork, join;
  cudaMemPool_t pool;
  unsigned long long keep = ~0ull;
  CHECK(cudaStreamCreate(&stream));
  CHECK(cudaStreamCreateWithPriority(&side, cudaStreamNonBlocking, -1));
  CHECK(cudaEventCreateWithFlags(&fork, cudaEventDisableTiming));
  CHECK(cudaEventCreate(&join, cudaEventDisableTiming));
  CHECK(cudaDeviceGetDefaultMemPool(&pool, 0));
  CHECK(cudaMemPoolSetAttribute(pool, cudaMemPoolAttrReleaseThreshold, &keep));
  float *w, *g, result[N], remaining = 1;
  CHECK(cudaMallocAsync(&w, sizeof result, pool, stream));
  CHECK(cudaMallocAsync(&g, sizeof result, stream));
  CHECK(cudaMemsetAsync(w, 0, sizeof result, stream));

  int steps = 0;
  cudaGraphExec_t exec = nullptr;
  for (float rate = 0.2f; rate > 0.04f; rate /= 2) {
    cudaGraph_t graph;
    CHECK(cudaStreamBeginCapture(stream, cudaStreamCaptureModeGlobal));
    CHECK(cudaEventRecord(fork, stream));
    CHECK(cudaStreamWaitEvent(side, fork));
    gradient<<<1, N / 2, 0, stream>>>(w, g, 0);
    gradient<<<1, N / 2, 0, side>>>(w, g, N / 2);
    CHECK(cudaEventRecord(join, side));
    CHECK(cudaStreamWaitEvent(stream, join));
    update<<<1, N, 0, stream>>>(w, g, rate);
    CHECK(cudaLaunchHostFunc(stream, count, &steps));
    CHECK(cudaStreamEndCapture(stream, &graph));
    cudaGraphExecUpdateResultInfo info;
    CHECK(exec ? cudaGraphExecUpdate(exec, graph, &info)
               : cudaGraphInstantiate(&exec, graph, nullptr, nullptr, 0));
    CHECK(cudaGraphDestroy(graph));
    for (int i = 0; i < 3; i++, remaining *= 1 - 2 * rate) CHECK(cudaGraphLaunch(exec, stream));
  }
  CHECK(cudaMemcpyAsync(result, w, sizeof result, cudaMemcpyDeviceToHost, stream));
  CHECK(cudaFreeAsync(w, stream));
  CHECK(cudaFreeAsync(g, stream));
  CHECK(cudaStreamSynchronize(stream));
  int wrong = steps != 9;
  for (int i = 0; i < N; i++) wrong += !(std::abs(result[i] - i * (1 - remaining)) < 1e-3f);
  CHECK(cudaMemPoolTrimTo(pool, 0));
  CHECK(cudaGraphExecDestroy(exec));
  CHECK(cudaEventDestroy(fork));
  CHECK(cudaEventDestroy(join));
  CHECK(cudaStreamDestroy(stream));
  CHECK(cudaStreamDestroy(side));
  puts(wrong ? "FAILED" : "PASSED");
  return wrong != 0;
}
