// malloc, free, new and delete in kernels.
#include <new>

#include "expect.cuh"

struct Link {
  __device__ Link(int number, Link* rest) : value(number), next(rest) {}
  __device__ virtual ~Link() {}
  int value;
  Link* next;
};

__global__ void build(Link** lists) {
  const int thread = blockIdx.x * blockDim.x + threadIdx.x;
  for (int number = 1; number <= thread % 7; ++number)
    lists[thread] = new Link(number, lists[thread]);
}

__global__ void sum_and_delete(Link** lists, int* sums) {
  const int thread = blockIdx.x * blockDim.x + threadIdx.x;
  while (Link* first = lists[thread]) {
    sums[thread] += first->value;
    lists[thread] = first->next;
    delete first;
  }
}

// Together they take many times the heap.
__global__ void use_scratch(int* sums, int count) {
  for (int round = 0; round < 50; ++round) {
    volatile int* scratch = (int*)malloc(count * sizeof(int));
    scratch[count - 1] = round;
    sums[threadIdx.x] += scratch[count - 1];
    free((void*)scratch);
  }
}

__global__ void take(void** out, size_t size) { *out = malloc(size); }

int main() {
  constexpr int threads = 512;
  OK(cudaDeviceSetLimit(cudaLimitMallocHeapSize, 16 << 20));
  Link** lists = managed<Link*>(threads);
  int* sums = managed<int>(threads);
  build<<<8, threads / 8>>>(lists);
  sum_and_delete<<<8, threads / 8>>>(lists, sums);
  finish();
  for (int thread = 0; thread < threads; ++thread)
    EXPECT(sums[thread] == thread % 7 * (thread % 7 + 1) / 2);

  use_scratch<<<1, 64>>>(sums, 10000);
  void** taken = managed<void*>(3);
  take<<<1, 1>>>(taken, 17 << 20);
  take<<<1, 1>>>(taken + 1, 9 << 20);
  take<<<1, 1>>>(taken + 2, 9 << 20);
  finish();
  EXPECT(sums[0] == 49 * 50 / 2);
  EXPECT(taken[0] == nullptr && taken[1] != nullptr && (size_t)taken[1] % 16 == 0 &&
         taken[2] == nullptr);
  OK(cudaFree(lists));
  OK(cudaFree(sums));
  OK(cudaFree(taken));
}
