// __managed__ variables, and launches from a constructor that runs before main().
#include "expect.cuh"

__managed__ int total = 5;
static __device__ __managed__ float table[4] = {1, 2, 3, 4};

__global__ void add_table() { atomicAdd(&total, (int)table[threadIdx.x]); }

struct Early {
  Early() {
    table[3] = 10;
    add_table<<<1, 4>>>();
    finish();
  }
} early;

int main() {
  EXPECT(total == 21);
  const int one = 1;
  OK(cudaMemcpyToSymbol(total, &one, sizeof(one)));
  cudaPointerAttributes attributes;
  OK(cudaPointerGetAttributes(&attributes, &total));
  EXPECT(attributes.type == cudaMemoryTypeManaged);
  int devices = 0;
  OK(cudaGetDeviceCount(&devices));
  for (int device = 0; device < devices; ++device) {
    OK(cudaSetDevice(device));
    add_table<<<1, 4>>>();
    finish();
  }
  EXPECT(total == 1 + 16 * devices);
}
