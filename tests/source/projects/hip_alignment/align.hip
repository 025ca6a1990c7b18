// Local alignment of reads against a gene, one anti-diagonal at a time.
#include <hip/hip_cooperative_groups.h>
#include <hip/hip_runtime.h>

#include <cstdio>
#include <cstdlib>

#include "score.h"

namespace cg = cooperative_groups;

#define HIP_CHECK(call)                                                 \
  do {                                                                  \
    hipError_t e = (call);                                              \
    if (e != hipSuccess) {                                              \
      fprintf(stderr, "line %d: %s\n", __LINE__, hipGetErrorString(e)); \
      exit(1);                                                          \
    }                                                                   \
  } while (0)

constexpr int kLength = 48, kReads = 5;

struct Batch {
  char gene[kLength], reads[kReads][kLength];
};

__global__ void align(Batch batch, int* best) {
  __shared__ int table[kLength + 1][kLength + 1];
  cg::thread_block block = cg::this_thread_block();
  const int i = block.thread_rank(), read = block.group_index().x;
  table[0][i + 1] = table[i + 1][0] = 0;
  if (i == 0) table[0][0] = 0;
  int mine = 0;
  for (int j = -i; j < 2 * kLength - i; j++) {
    block.sync();
    if (j < 0 || j >= kLength) continue;
    table[i + 1][j + 1] =
        score(table[i][j], table[i][j + 1], table[i + 1][j], batch.gene[i] == batch.reads[read][j]);
    mine = max(mine, table[i + 1][j + 1]);
  }
  atomicMax(&best[read], mine);
}

int main() {
  Batch batch;
  for (char& base : batch.gene) base = "ACGT"[rand() % 4];
  for (auto& read : batch.reads)
    for (char& base : read) base = "ACGT"[rand() % 4];
  int best[kReads], *device, wrong = 0;
  HIP_CHECK(hipMalloc(&device, sizeof best));
  HIP_CHECK(hipMemsetD32(device, 0, kReads));
  void* arguments[] = {&batch, &device};
  HIP_CHECK(
      hipLaunchKernel(reinterpret_cast<const void*>(align), kReads, kLength, arguments, 0, 0));
  HIP_CHECK(hipMemcpy(best, device, sizeof best, hipMemcpyDeviceToHost));
  HIP_CHECK(hipFree(device));
  for (int read = 0; read < kReads; read++) {
    int table[kLength + 1][kLength + 1] = {}, expected = 0;
    for (int i = 0; i < kLength; i++)
      for (int j = 0; j < kLength; j++) {
        table[i + 1][j + 1] = score(table[i][j], table[i][j + 1], table[i + 1][j],
                                    batch.gene[i] == batch.reads[read][j]);
        expected = max(expected, table[i + 1][j + 1]);
      }
    wrong += best[read] != expected;
  }
  puts(wrong ? "FAILED" : "PASSED");
  return wrong != 0;
}
