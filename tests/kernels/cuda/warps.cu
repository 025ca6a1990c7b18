// Kernels whose threads work together in less regular ways.
#include "intrinsics.cuh"

KERNEL shuffle_sum(unsigned count, const int* values, int* total) {
  __shared__ int partial[32];
  const int sum = warp_sum(global_index() < count ? values[global_index()] : 0);
  if (lane() == 0) partial[threadIdx.x / 32] = sum;
  __syncthreads();
  if (threadIdx.x >= 32) return;
  const int all = warp_sum(threadIdx.x < blockDim.x / 32 ? partial[threadIdx.x] : 0);
  if (threadIdx.x == 0) atomic_add(total, all);
}

// Written for GPUs whose warps ran in lockstep: the last steps have no barrier.
KERNEL volatile_sum(const int* values, int* sums) {
  __shared__ int cells[128];
  const unsigned i = threadIdx.x;
  cells[i] = values[global_index()];
  __syncthreads();
  if (i < 64) cells[i] += cells[i + 64];
  __syncthreads();
  if (i >= 32) return;
  volatile int* shared = cells;
  for (unsigned gap = 32; gap > 0; gap /= 2) shared[i] = shared[i] + shared[i + gap];
  if (i == 0) sums[blockIdx.x] = shared[0];
}

KERNEL keep_odd(const int* values, int* kept, int* count) {
  const int value = values[global_index()];
  const unsigned odd = ballot(value & 1);
  int start = 0;
  if (lane() == 0) start = atomic_add(count, __builtin_popcount(odd));
  start = shuffle(start, 0);
  if (value & 1) kept[start + __builtin_popcount(odd & ((1U << lane()) - 1))] = value;
}

KERNEL leave_early(unsigned count, int* values) {
  __shared__ int cells[128];
  if (global_index() >= count) return;
  cells[threadIdx.x] = values[global_index()];
  __syncthreads();
  const unsigned rest = count - blockIdx.x * blockDim.x;
  values[global_index()] = cells[(threadIdx.x + 1) % (rest < blockDim.x ? rest : blockDim.x)];
}

OUTLINE int scan_warp(int value) {
  for (unsigned by = 1; by < 32; by *= 2) {
    const int below = shuffle_up(value, by);
    if (lane() >= by) value += below;
  }
  return value;
}

OUTLINE int scan_block(int value) {
  __shared__ int ends[32];
  value = scan_warp(value);
  if (lane() == 31) ends[threadIdx.x / 32] = value;
  __syncthreads();
  for (unsigned warp = 0; warp < threadIdx.x / 32; ++warp) value += ends[warp];
  __syncthreads();
  return value;
}

KERNEL scan_twice(int* values) {
  values[global_index()] = scan_block(scan_block(values[global_index()]));
}

// A barrier at each depth, with a value that lives across the call.
OUTLINE int fold(int* cells, unsigned width) {
  __syncthreads();
  if (width == 1) return cells[0];
  if (threadIdx.x < width / 2) cells[threadIdx.x] += cells[threadIdx.x + width / 2];
  const int inner = fold(cells, width / 2);
  return inner * 2 + width;
}

KERNEL recursive_sum(int* values) {
  __shared__ int cells[64];
  cells[threadIdx.x] = values[global_index()];
  values[global_index()] = fold(cells, blockDim.x);
}

// Each block publishes its own sum, then adds up its predecessors' until one has a whole prefix.
KERNEL look_back_scan(int* values, int* states, int* sums, int* prefixes) {
  enum { nothing, has_sum, has_prefix };
  __shared__ int before;
  const int scanned = scan_block(values[global_index()]);
  if (threadIdx.x == blockDim.x - 1) {
    sums[blockIdx.x] = scanned;
    store_release(&states[blockIdx.x], has_sum);
    int total = 0;
    for (int block = int(blockIdx.x) - 1; block >= 0; --block) {
      int state;
      while ((state = load_acquire(&states[block])) == nothing) {
      }
      total += state == has_prefix ? prefixes[block] : sums[block];
      if (state == has_prefix) break;
    }
    prefixes[blockIdx.x] = total + scanned;
    store_release(&states[blockIdx.x], has_prefix);
    before = total;
  }
  __syncthreads();
  values[global_index()] = before + scanned;
}
