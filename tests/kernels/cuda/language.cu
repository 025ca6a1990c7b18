// What C++ makes of data and calls.
#include "intrinsics.cuh"
#include "record.hpp"

extern "C" __device__ int printf(const char* format, ...);
extern "C" __device__ void __assertfail(const char* condition, const char* file, unsigned line,
                                        const char* function, unsigned long character_size);

OUTLINE Record advanced(Record record, int by) {
  record.steps[by % 3] += by;
  return record;
}

KERNEL use_record(char first, Record record, short last) {
  const Record own = advanced(record, threadIdx.x);
  const int value = own.tag + own.steps[threadIdx.x % 3] * own.scale + first * last;
  own.out[threadIdx.x] = own.negate ? -value : value;
}

struct Link {
  short weight;
  const int* target;
  const char* name;
};

extern "C" {
__device__ int primes[5] = {2, 3, 5, 7};
__device__ int launches;
__constant__ double factors[2] = {0.5, -4};
__constant__ int offsets[2] = {100, 200};
__device__ Link links[2] = {{-1, &primes[3], "ab"}, {2, &offsets[1], "yz"}};
}

KERNEL use_variables(int* out) {
  const unsigned i = threadIdx.x;
  const Link& link = links[i % 2];
  out[i] = primes[i] * factors[i % 2] + link.weight * *link.target + link.name[1];
  atomic_add(&launches, 1);
}

OUTLINE int fibonacci(int n) { return n < 2 ? n : fibonacci(n - 1) + fibonacci(n - 2); }

// Each depth has an array of its own, which the next reads through a pointer.
OUTLINE int descend(const int* above, int depth) {
  int own[4];
  for (int i = 0; i < 4; ++i) own[i] = above[(i + 1) % 4] + 1;
  return depth == 0 ? 0 : descend(own, depth - 1) + own[depth % 4];
}

KERNEL recurse(int* out) {
  const int zeros[4] = {};
  out[threadIdx.x] = 1000 * fibonacci(threadIdx.x % 16) + descend(zeros, threadIdx.x);
}

OUTLINE int add(int a, int b) { return a + b; }
OUTLINE int subtract(int a, int b) { return a - b; }
OUTLINE int times(int a, int b) { return a * b; }
__device__ int (*operations[3])(int, int) = {add, subtract, times};

struct Shape {
  __device__ virtual int area(int size) const { return size * size; }
};
struct Triangle : Shape {
  __device__ int area(int size) const override { return size * size / 2; }
};
OUTLINE int area_of(const Shape& shape, int size) { return shape.area(size); }

KERNEL call_indirectly(int* out) {
  const int i = threadIdx.x;
  const Shape square;
  const Triangle triangle;
  out[i] = operations[i % 3](area_of(i % 2 == 0 ? square : triangle, i), 7);
}

// An array that is indexed by data stays in local memory, and must outlast the barrier.
KERNEL median_of_nine(const int* values, int* medians) {
  int sorted[9];
  for (int count = 0; count < 9; ++count) {
    const int value = values[9 * global_index() + count];
    int at = count;
    for (; at > 0 && sorted[at - 1] > value; --at) sorted[at] = sorted[at - 1];
    sorted[at] = value;
  }
  __syncthreads();
  medians[global_index()] = sorted[4];
}

KERNEL print(unsigned long long big) {
  if (threadIdx.x == 1) {
    printf("%d %u %#x %lld %llu %c|%5s|%-4d|%.2f %g %e 100%%\n", -1, 4000000000U, 255, -big, big,
           'q', "abc", 7, 1.5F, 1e100, 0.25);
  }
  __syncthreads();
  if (threadIdx.x == 0) printf("no arguments\n");
  __syncthreads();
  if (threadIdx.x == 2) printf("%*d %hd %ld %s\n", 4, 9, short(-2), 1L << 40, links[1].name);
}

KERNEL insist(const int* values) {
  if (values[global_index()] != 0) __assertfail("value == 0", "checks.cu", 41, "insist", 1);
}
