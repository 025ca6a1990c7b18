// Linked against NVIDIA's libcudart, which cannot work here. Every call must say so by failing.
#include <stdio.h>

// NVIDIA's cuda_runtime_api.h needs headers from the compiler's package.
int cudaGetDeviceCount(int* count);
int cudaMalloc(void** address, size_t size);

int main(void) {
  int count = 0;
  void* address = NULL;
  const int counted = cudaGetDeviceCount(&count);
  const int allocated = cudaMalloc(&address, 64);
  printf("  cudaGetDeviceCount gave %d and cudaMalloc %d\n", counted, allocated);
  return counted == 0 || allocated == 0;
}
