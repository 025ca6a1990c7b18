// Atomics, warps, integer intrinsics and C++ in kernels. A false assert() fails the launch.
#include <algorithm>
#include <cassert>

#include "expect.cuh"

template <class Body>
__global__ void __launch_bounds__(128) each(Body body) {
  body(blockIdx.x * blockDim.x + threadIdx.x);
}

struct Totals {
  int sum, least, swapped;
  unsigned wrapped, bits;
  long long greatest;
  float halves;
  double quarters;
};

void atomics() {
  Totals* all = managed<Totals>(1);
  each<<<3, 100>>>([all] __device__(int i) {
    atomicAdd(&all->sum, 3);
    atomicSub_system(&all->sum, 1);
    atomicMin(&all->least, -i);
    atomicMax(&all->greatest, static_cast<long long>(i) << 32);
    atomicInc(&all->wrapped, 6);
    atomicOr(&all->bits, 1u << i % 8);
    atomicAdd(&all->halves, 0.5f);
    atomicAdd(&all->quarters, 0.25);
    if (atomicCAS(&all->swapped, 0, 1) == 0) atomicAdd(&all->sum, 1000);
  });
  finish();
  EXPECT(all->sum == 1600 && all->least == -299 && all->greatest == 299ll << 32);
  EXPECT(all->wrapped == 300 % 7 && all->bits == 255 && all->halves == 150 && all->quarters == 75);
  OK(cudaFree(all));
}

__global__ void warps() {
  const int lane = threadIdx.x % warpSize;
  double sum = lane;
  for (int offset = 16; offset > 0; offset /= 2) sum += __shfl_xor_sync(~0u, sum, offset);
  assert(sum == 496);
  assert(__shfl_up_sync(~0u, lane, 1, 8) == (lane % 8 == 0 ? lane : lane - 1));
  assert(__ballot_sync(~0u, lane < 4) == 15);
  assert(__match_any_sync(~0u, lane / 16) == (lane < 16 ? 0xffffu : 0xffff0000u));
  assert(__reduce_add_sync(~0u, lane) == 496);
  assert(__reduce_min_sync(~0u, lane - 3) == -3);
  assert(__syncthreads_count(lane == 0) == 2);
}

// `one` keeps the compiler from working these out.
__global__ void integers(int one) {
  assert(__popc(7 * one) == 3 && __clz(one) == 31 && __clz(one - 1) == 32 && __ffs(8 * one) == 4);
  assert(__brev(one) == 0x80000000 && __umulhi(0x80000000, 6 * one) == 3 &&
         __mul24(-3, 2 * one) == -6);
  assert(__byte_perm(0x33221100, 0x77665544, 0x7531 * one) == 0x77553311);
  assert(__sad(-2, 3 * one, 10) == 15 && __hadd(-3, one - 1) == -2 && __rhadd(1, 2 * one) == 2);
  assert(__dp4a(0x010203ff, 0x01010101 * one, 1) == 6);
  assert(min(one, -1) == -1 && max(3u, one) == 3 && max(0.5f, 1.0 * one) == 1 &&
         std::min(one, 0) == 0);
  assert(__float2int_rd(-0.5f * one) == -1 && __float2int_rn(2.5f * one) == 2);
  assert(__fadd_ru(one, 1e-20f) > 1 && __dadd_rz(one, -1e-40) < 1 &&
         __uint2float_rz(~0u * one) < 0x1p32f);
  assert(__hiloint2double(0x3ff00000 * one, 0) == 1 && __float_as_int(one) == 0x3f800000);
}

struct Shape {
  __device__ virtual int corners() const = 0;
};
struct Triangle : Shape {
  __device__ int corners() const override { return 3; }
};
struct Square : Shape {
  __device__ int corners() const override { return 4; }
};

__device__ __noinline__ int corners_of(const Shape& shape) { return shape.corners(); }

__global__ void language(const float4* vectors) {
  assert(corners_of(Triangle()) + corners_of(Square()) == 7);
  const dim3 place = threadIdx;
  assert(__ldg(vectors + place.x).w == 4);
  printf("thread %u has %.1f\n", place.x, vectors->y);
}

int main() {
  atomics();
  warps<<<2, 64>>>();
  integers<<<1, 1>>>(1);
  float4* vectors = managed<float4>(1);
  *vectors = make_float4(1, 2, 3, 4);
  language<<<1, 1>>>(vectors);
  finish();
  OK(cudaFree(vectors));
}
