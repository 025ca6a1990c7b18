// Swaps a sequence's blocks of a paged KV cache out to the host, across all layers, in one batch.
#include <hip/hip_runtime.h>

#include <cstdint>
#include <cstdio>
#include <cstdlib>

#define HIP_CHECK(call)                                                 \
  do {                                                                  \
    hipError_t e = (call);                                              \
    if (e != hipSuccess) {                                              \
      fprintf(stderr, "line %d: %s\n", __LINE__, hipGetErrorString(e)); \
      exit(1);                                                          \
    }                                                                   \
  } while (0)

constexpr int kLayers = 3, kBlocks = 8, kTokens = 4, kHead = 32, kMoved = 3;
constexpr size_t kBlockBytes = kTokens * kHead * sizeof(uint16_t);

__host__ __device__ constexpr uint16_t entry(int layer, int block, int i) {
  return layer << 12 | block << 8 | i;
}

__global__ void prefill(uint16_t* cache) {
  cache[(blockIdx.y * kBlocks + blockIdx.x) * blockDim.x + threadIdx.x] =
      entry(blockIdx.y, blockIdx.x, threadIdx.x);
}

// A row is a token, and a slice is a layer of `blocks` blocks.
static hipMemcpy3DOperand operand(uint16_t* base, int block, int blocks) {
  hipMemcpy3DOperand result{};
  result.type = hipMemcpyOperandTypePointer;
  result.op.ptr.ptr = base + block * kTokens * kHead;
  result.op.ptr.rowLength = kHead * sizeof(uint16_t);
  result.op.ptr.layerHeight = blocks * kTokens;
  return result;
}

int main() {
  const int table[kMoved] = {6, 1, 4};
  uint16_t *cache, *swap;
  hipStream_t stream;
  HIP_CHECK(hipStreamCreate(&stream));
  HIP_CHECK(hipMallocAsync(&cache, kLayers * kBlocks * kBlockBytes, stream));
  HIP_CHECK(hipHostMalloc(&swap, kLayers * kMoved * kBlockBytes));
  prefill<<<dim3(kBlocks, kLayers), kTokens * kHead, 0, stream>>>(cache);

  hipMemcpy3DBatchOp moves[kMoved]{};
  for (int i = 0; i < kMoved; i++) {
    moves[i].src = operand(cache, table[i], kBlocks);
    moves[i].dst = operand(swap, i, kMoved);
    moves[i].extent = make_hipExtent(kHead * sizeof(uint16_t), kTokens, kLayers);
    moves[i].srcAccessOrder = hipMemcpySrcAccessOrderStream;
  }
  size_t failed;
  HIP_CHECK(hipMemcpy3DBatchAsync(kMoved, moves, &failed, 0, stream));
  HIP_CHECK(hipFreeAsync(cache, stream));
  HIP_CHECK(hipStreamSynchronize(stream));

  int wrong = 0;
  const uint16_t* next = swap;
  for (int layer = 0; layer < kLayers; layer++)
    for (int block : table)
      for (int i = 0; i < kTokens * kHead; i++) wrong += *next++ != entry(layer, block, i);
  HIP_CHECK(hipHostFree(swap));
  HIP_CHECK(hipStreamDestroy(stream));
  puts(wrong ? "FAILED" : "PASSED");
  return wrong != 0;
}
