#include <cuda_runtime_api.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define N 2048

cudaError_t bitonic_sort(unsigned* keys, unsigned n);

static void check(cudaError_t status) {
  if (status == cudaSuccess) return;
  fprintf(stderr, "%s\n", cudaGetErrorString(status));
  exit(1);
}

static int compare(const void* a, const void* b) {
  unsigned x = *(const unsigned*)a, y = *(const unsigned*)b;
  return (x > y) - (x < y);
}

int main(void) {
  static unsigned keys[N], sorted[N];
  void* device;
  for (int i = 0; i < N; i++) keys[i] = (unsigned)rand() * 3u;
  check(cudaMalloc(&device, sizeof keys));
  check(cudaMemcpy(device, keys, sizeof keys, cudaMemcpyHostToDevice));
  check(bitonic_sort(device, N));
  check(cudaMemcpy(sorted, device, sizeof keys, cudaMemcpyDeviceToHost));
  check(cudaFree(device));
  qsort(keys, N, sizeof *keys, compare);
  int wrong = memcmp(keys, sorted, sizeof keys) != 0;
  puts(wrong ? "FAILED" : "PASSED");
  return wrong;
}
