// Cooperative groups.
#include <cooperative_groups.h>
#include <cooperative_groups/memcpy_async.h>
#include <cooperative_groups/reduce.h>
#include <cooperative_groups/scan.h>

#include "expect.cuh"

namespace cg = cooperative_groups;

__device__ int sum_in(cg::thread_group group, int* scratch, int value) {
  const int rank = group.thread_rank();
  for (int half = group.size() / 2; half > 0; half /= 2) {
    scratch[rank] = value;
    group.sync();
    if (rank < half) value += scratch[rank + half];
    group.sync();
  }
  return value;
}

__global__ void tiles() {
  __shared__ int scratch[64];
  cg::thread_block block = cg::this_thread_block();
  const int rank = block.thread_rank();
  const int of_block = sum_in(block, scratch, rank);
  assert(rank != 0 || of_block == 63 * 32);

  cg::thread_block_tile<8> tile = cg::tiled_partition<8>(block);
  const int first = rank / 8 * 8;
  assert(tile.meta_group_rank() == rank / 8 && tile.meta_group_size() == 8);
  assert(cg::reduce(tile, rank, cg::plus<int>()) == 8 * first + 28);
  assert(cg::reduce(tile, 0.5 * rank, cg::greater<double>()) == 0.5 * (first + 7));
  assert(cg::exclusive_scan(tile, 2) == 2 * (rank % 8));
  assert(tile.shfl(rank, 3) == first + 3 &&
         tile.shfl_down(rank, 7) == (rank == first ? first + 7 : rank));
  assert(tile.ballot(rank % 2) == 0xaa);
  const int of_tile = sum_in(cg::tiled_partition(block, 16), scratch + rank / 16 * 16, 1);
  assert(rank % 16 != 0 || of_tile == 16);

  const auto thirds = cg::labeled_partition(cg::tiled_partition<32>(block), rank % 32 % 3);
  assert(thirds.size() == (rank % 32 % 3 == 2 ? 10 : 11));
  assert(cg::inclusive_scan(thirds, 1) == rank % 32 / 3 + 1);
}

// One atomic for all the threads that come here together.
__global__ void filter(int* count, int* kept) {
  if (threadIdx.x % 3 != 0) return;
  const cg::coalesced_group active = cg::coalesced_threads();
  int start = 0;
  if (active.thread_rank() == 0) start = atomicAdd(count, active.size());
  kept[active.shfl(start, 0) + active.thread_rank()] = threadIdx.x;
}

__global__ void rotate(int* values, int steps) {
  const cg::grid_group grid = cg::this_grid();
  for (int step = 0; step < steps; ++step) {
    const int next = values[(grid.thread_rank() + 1) % grid.size()];
    grid.sync();
    values[grid.thread_rank()] = next;
    cg::sync(grid);
  }
}

__global__ void expect_rotated(const int* values, int steps) {
  __shared__ int staged[128];
  const cg::thread_block block = cg::this_thread_block();
  cg::memcpy_async(block, staged, values, sizeof(staged));
  cg::wait(block);
  assert(staged[threadIdx.x] == (threadIdx.x + steps) % 128);
}

int main() {
  tiles<<<2, dim3(16, 4)>>>();
  int* values = managed<int>(128);
  filter<<<1, 99>>>(values + 127, values);
  finish();
  int sum = 0;
  for (int i = 0; i < 33; ++i) sum += values[i];
  EXPECT(values[127] == 33 && sum == 3 * 33 * 16);

  for (int i = 0; i < 128; ++i) values[i] = i;
  int steps = 40;
  void* arguments[] = {&values, &steps};
  OK(cudaLaunchCooperativeKernel((void*)rotate, 4, 32, arguments));
  expect_rotated<<<1, 128>>>(values, steps);
  finish();
  EXPECT(values[0] == 40);
  OK(cudaFree(values));
}
