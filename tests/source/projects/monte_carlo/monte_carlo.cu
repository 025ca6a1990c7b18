// Prices call options by sampling, with one OpenMP thread and one stream for each strike.
#include <omp.h>

#include <cstdint>
#include <cstdio>
#include <cstdlib>

#define CHECK(call)                                                    \
  do {                                                                 \
    if (cudaError_t e = (call)) {                                      \
      fprintf(stderr, "line %d: %s\n", __LINE__, cudaGetErrorName(e)); \
      exit(1);                                                         \
    }                                                                  \
  } while (0)

constexpr int kPaths = 1 << 14, kOptions = 4;
__managed__ double payoffs[kOptions];

struct Random {
  uint64_t state;
  __host__ __device__ float uniform() {
    uint64_t z = state += 0x9e3779b97f4a7c15;
    z = (z ^ z >> 32) * 0xd6e8feb86659fd93;
    z = (z ^ z >> 32) * 0xd6e8feb86659fd93;
    return ((z >> 41) + 0.5f) / (1 << 23);
  }
  __host__ __device__ float normal() {
    float radius = sqrtf(-2 * logf(uniform()));
    return radius * cospif(2 * uniform());
  }
};

template <class F>
__global__ void accumulate(int option, F sample) {
  double sum = 0;
  for (int i = blockIdx.x * blockDim.x + threadIdx.x; i < kPaths; i += gridDim.x * blockDim.x)
    sum += sample(i);
  for (int d = warpSize / 2; d; d /= 2) sum += __shfl_down_sync(~0u, sum, d);
  if (threadIdx.x % warpSize == 0) atomicAdd(&payoffs[option], sum);
}

int main() {
  double expected[kOptions] = {};
#pragma omp parallel for num_threads(kOptions)
  for (int option = 0; option < kOptions; option++) {
    float strike = 90 + 5 * option;
    auto sample = [=] __host__ __device__(int path) {
      Random random{uint64_t(path) << 20};
      return fmaxf(100 * expf(-0.02f + 0.2f * random.normal()) - strike, 0);
    };
    cudaStream_t stream;
    CHECK(cudaStreamCreateWithFlags(&stream, cudaStreamNonBlocking));
    accumulate<<<8, 128, 0, stream>>>(option, sample);
    for (int path = 0; path < kPaths; path++) expected[option] += sample(path);
    CHECK(cudaStreamSynchronize(stream));
    CHECK(cudaStreamDestroy(stream));
  }
  int wrong = 0;
  for (int i = 0; i < kOptions; i++) wrong += !(fabs(payoffs[i] / expected[i] - 1) < 1e-3);
  printf("%d processors, price %.2f: %s\n", omp_get_num_procs(), payoffs[2] / kPaths,
         wrong ? "FAILED" : "PASSED");
  return wrong != 0;
}
