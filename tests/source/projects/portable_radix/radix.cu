// Each block sorts its own segment, a bit at a time, with ballots.
#include <stdio.h>
#include <stdlib.h>

#include "gpu.h"

#define CHECK(call)                                                       \
  do {                                                                    \
    GPU(Error_t) e = (call);                                              \
    if (e != GPU(Success)) {                                              \
      fprintf(stderr, "line %d: %s\n", __LINE__, GPU(GetErrorString)(e)); \
      exit(1);                                                            \
    }                                                                     \
  } while (0)

enum { SEGMENT = 256, SEGMENTS = 4, BITS = 12 };

__global__ void sort_segments(int* keys) {
  __shared__ int moved[SEGMENT], warp_ones[SEGMENT / 32];
  const int t = threadIdx.x, lane = t % warpSize, warp = t / warpSize;
  int key = keys[blockIdx.x * SEGMENT + t];
  for (int bit = 0; bit < BITS; bit++) {
    const int one = key >> bit & 1;
    const unsigned long long votes = BALLOT(one);
    if (lane == 0) warp_ones[warp] = __popcll(votes);
    const int zeros = __syncthreads_count(!one);
    int before = __popcll(votes & ((1ull << lane) - 1));
    for (int w = 0; w < warp; w++) before += warp_ones[w];
    moved[one ? zeros + before : t - before] = key;
    __syncthreads();
    key = moved[t];
  }
  keys[blockIdx.x * SEGMENT + t] = key;
}

static int compare(const void* a, const void* b) { return *(const int*)a - *(const int*)b; }

int main() {
  int keys[SEGMENTS * SEGMENT], sorted[SEGMENTS * SEGMENT], *device, wrong = 0;
  for (int& key : keys) key = rand() % (1 << BITS);
  CHECK(GPU(Malloc)(&device, sizeof keys));
  CHECK(GPU(Memcpy)(device, keys, sizeof keys, GPU(MemcpyHostToDevice)));
  sort_segments<<<SEGMENTS, SEGMENT>>>(device);
  CHECK(GPU(Memcpy)(sorted, device, sizeof keys, GPU(MemcpyDeviceToHost)));
  CHECK(GPU(Free)(device));
  for (int s = 0; s < SEGMENTS; s++) qsort(keys + s * SEGMENT, SEGMENT, sizeof(int), compare);
  for (int i = 0; i < SEGMENTS * SEGMENT; i++) wrong += keys[i] != sorted[i];
  printf(PLATFORM ": %s\n", wrong ? "FAILED" : "PASSED");
  return wrong != 0;
}
