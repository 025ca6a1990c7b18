// Kernels with a fault each, which their parameter `mended` takes away. A comment that starts with
// the case's name marks the lines that a report must give. Usage: CASE faulty|mended
#include <cooperative_groups.h>
#include <cuda_pipeline.h>

#include <cstdio>
#include <cstring>

#define CASE(name)       \
  template <bool mended> \
  __global__ void name(int* data, int* flags, int n)

constexpr int blocks = 4, threads = 128, all = blocks * threads;

CASE(tree_sum) {
  __shared__ int cells[threads];
  const int t = threadIdx.x;
  cells[t] = data[t];
  __syncthreads();
  for (int gap = blockDim.x / 2; gap > 0; gap /= 2) {
    if (t < gap) cells[t] += cells[t + gap];  // tree_sum
    if (mended) __syncthreads();
  }
  if (t == 0) flags[blockIdx.x] = cells[0];
}

CASE(neighbour) {
  __shared__ int tile[threads];
  const int t = threadIdx.x;
  tile[t] = t;  // neighbour
  if (mended) __syncthreads();
  if (t > 0) data[blockIdx.x * threads + t] = tile[t - 1];  // neighbour
}

CASE(unawaited_copy) {
  __shared__ int tiles[2][threads];
  const int t = threadIdx.x;
  for (int* tile : tiles) {
    __pipeline_memcpy_async(&tile[t], &data[t], sizeof(int));  // unawaited_copy
    __pipeline_commit();
  }
  __pipeline_wait_prior(1);
  __syncthreads();
  data[all + blockIdx.x * threads + t] = tiles[mended ? 0 : 1][t];  // unawaited_copy
}

CASE(wait_after_barrier) {
  __shared__ int tile[threads];
  const int t = threadIdx.x;
  __pipeline_memcpy_async(&tile[t], &data[t], sizeof(int));  // wait_after_barrier
  __pipeline_commit();
  __syncthreads();
  __pipeline_wait_prior(0);
  if (mended) __syncthreads();
  data[all + blockIdx.x * threads + t] = tile[t / 2];  // wait_after_barrier
}

CASE(split_phase) {
  __shared__ int tile[threads];
  __shared__ __mbarrier_t barrier;
  const int t = threadIdx.x;
  if (t == 0) __mbarrier_init(&barrier, threads);
  __syncthreads();
  __pipeline_memcpy_async(&tile[t], &data[t], sizeof(int));  // split_phase
  __pipeline_arrive_on(&barrier);
  const __mbarrier_token_t token = __mbarrier_arrive(&barrier);
  if (!mended) __syncthreads();
  while (mended && !__mbarrier_test_wait(&barrier, token)) {
  }
  data[all + blockIdx.x * threads + t] = tile[threads - 1 - t];  // split_phase
}

CASE(open_round) {
  __shared__ int tile[threads];
  int sum = 0;
  for (int round = 0; round < n; ++round) {
    tile[threadIdx.x] = sum + round;  // open_round
    __syncthreads();
    sum += tile[(threadIdx.x + 1) % threads];  // open_round
    if (mended) __syncthreads();
  }
  data[blockIdx.x * threads + threadIdx.x] = sum;
}

CASE(global_bins) {
  const int x = data[blockIdx.x * threads + threadIdx.x];
  if (mended) atomicAdd(&flags[x & 15], 1);
  if (!mended) flags[x & 15] += 1;  // global_bins
}

CASE(in_place_shift) {
  const int i = blockIdx.x * threads + threadIdx.x;
  const int next = data[(i + 1) % all];  // in_place_shift
  __syncthreads();
  (mended ? flags : data)[i] = next;  // in_place_shift
}

CASE(uncleared_bins) {
  __shared__ int bins[threads];
  if (mended) bins[threadIdx.x] = 0;
  __syncthreads();
  atomicAdd(&bins[data[threadIdx.x] % threads], 1);  // uncleared_bins
  __syncthreads();
  atomicAdd(&flags[threadIdx.x], bins[threadIdx.x]);
}

CASE(short_fill) {
  __shared__ int cells[threads];
  const int t = threadIdx.x;
  if (mended || t < 100) cells[t] = data[t];
  __syncthreads();
  for (int gap = blockDim.x / 2; gap > 0; gap /= 2) {
    if (t < gap) cells[t] += cells[t + gap];  // short_fill
    __syncthreads();
  }
  if (t == 0) flags[blockIdx.x] = cells[0];
}

CASE(unwritten_local) {
  int own[16];
  for (int i = 0; i < (mended ? 16 : n); ++i) own[i] = data[i];
  flags[blockIdx.x * threads + threadIdx.x] = own[threadIdx.x % 16];  // unwritten_local
}

CASE(local_overrun) {
  int first[8], second[8];
  for (int i = 0; i < 8; ++i) first[i] = second[i] = data[i];
  for (int i = 0; i < (mended ? n : n + 4); ++i) first[i] = data[i + 1];  // local_overrun
  flags[blockIdx.x * threads + threadIdx.x] = first[threadIdx.x % 8] + second[threadIdx.x / 16];
}

CASE(shared_overrun) {
  __shared__ int first[threads], second[threads];
  const int t = threadIdx.x;
  first[t] = second[t] = data[t];
  __syncthreads();
  const int at = mended ? t : t + 1;
  flags[blockIdx.x * threads + t] = first[at] + second[threads - 1 - t];  // shared_overrun
}

CASE(half_mask) {
  const int i = blockIdx.x * threads + threadIdx.x;
  data[i] = __shfl_xor_sync(mended ? ~0u : 0xffffu, data[i], 1);  // half_mask
}

CASE(split_barrier) {
  if (threadIdx.x < 64) {
    flags[blockIdx.x * threads + threadIdx.x] = 1;
    if (!mended) __syncthreads();  // split_barrier
  }
  data[blockIdx.x * threads + threadIdx.x] = 2;
  __syncthreads();  // split_barrier
}

CASE(absent_lanes) {
  int value = threadIdx.x;
  if (threadIdx.x % 32 < 16) value = __shfl_sync(mended ? 0xffffu : ~0u, value, 0);  // absent_lanes
  __syncthreads();                                                                   // absent_lanes
  data[blockIdx.x * threads + threadIdx.x] = value;
}

CASE(same_value) {
  if (mended ? blockIdx.x + threadIdx.x == 0 : data[threadIdx.x] >= 0) *flags = 1;  // same_value
}

CASE(lockstep) {
  __shared__ int cells[threads];
  volatile int* sums = cells;
  const int t = threadIdx.x;
  cells[t] = data[t];
  __syncthreads();
  if (t >= 32) return;
  for (int gap = 32; gap > 0; gap /= 2) {
    const int other = sums[t + gap];  // lockstep
    if (mended) __syncwarp();
    sums[t] += other;  // lockstep
    if (mended) __syncwarp();
  }
}

CASE(volatile_tree) {
  __shared__ volatile int cells[threads];
  const int t = threadIdx.x;
  cells[t] = t;  // volatile_tree
  if (mended) __syncthreads();
  flags[blockIdx.x * threads + t] = cells[(t + 32) % threads];  // volatile_tree
}

CASE(shuffle_as_barrier) {
  __shared__ int cells[threads];
  const int t = threadIdx.x;
  cells[t] = t;  // shuffle_as_barrier
  const int first = __shfl_sync(~0u, t, 0);
  if (mended) __syncwarp();
  data[blockIdx.x * threads + t] = first + cells[t ^ 1];  // shuffle_as_barrier
}

CASE(tile_sync) {
  __shared__ int cells[threads];
  const int t = threadIdx.x;
  cells[t] = t;  // tile_sync
  __syncwarp(0xffu << (t & 24));
  data[blockIdx.x * threads + t] = cells[t ^ (mended ? 7 : 8)];  // tile_sync
}

CASE(neighbouring_bytes) {
  char* bytes = reinterpret_cast<char*>(data);
  const int i = blockIdx.x * threads + threadIdx.x;
  bytes[i] = static_cast<char>(i);  // neighbouring_bytes
  if (i == 0)
    flags[0] = mended ? bytes[0] : reinterpret_cast<short*>(data)[n];  // neighbouring_bytes
}

CASE(early_return) {
  __shared__ int cells[threads];
  const int t = threadIdx.x;
  cells[t] = t;  // early_return
  if (t >= 40) return;
  if (mended) __syncthreads();
  data[blockIdx.x * threads + t] = cells[t + 64];  // early_return
}

CASE(lock) {
  int* const own = &flags[threadIdx.x % 4];
  while (atomicCAS(own, 0, 1) != 0) {
  }
  __threadfence();
  data[threadIdx.x % 4] += 1;  // lock
  if (mended) __threadfence();
  atomicExch(own, 0);
}

CASE(look_back) {
  volatile int* ready = flags;
  __shared__ int before;
  if (threadIdx.x == 0) {
    while (blockIdx.x > 0 && ready[blockIdx.x - 1] == 0) {
    }
    __threadfence();
    before = blockIdx.x > 0 ? data[blockIdx.x - 1] : 0;  // look_back
    data[blockIdx.x] = before + 1;                       // look_back
    mended ? __threadfence() : __threadfence_block();
    ready[blockIdx.x] = 1;
  }
  __syncthreads();
  data[all + blockIdx.x * threads + threadIdx.x] = before;
}

CASE(last_block) {
  __shared__ bool is_last;
  if (threadIdx.x == 0) {
    data[blockIdx.x] = blockIdx.x + n;  // last_block
    if (mended) __threadfence();
    is_last = atomicAdd(flags, 1) == gridDim.x - 1;
  }
  __syncthreads();
  if (!is_last) return;
  if (threadIdx.x < gridDim.x) atomicAdd(flags + 1, data[threadIdx.x]);  // last_block
  if (threadIdx.x == 0) *flags = 0;
}

CASE(early_total) {
  atomicAdd(flags + blockIdx.x, 1);  // early_total
  if (mended) __syncthreads();
  if (threadIdx.x == threads - 1) data[blockIdx.x] = flags[blockIdx.x];  // early_total
}

CASE(block_atomics) {
  mended ? atomicAdd(flags, 1) : atomicAdd_block(flags, 1);  // block_atomics
}

CASE(grid_sync) {
  const int i = blockIdx.x * threads + threadIdx.x;
  data[i] = i;
  cooperative_groups::this_grid().sync();
  const int far = data[(i + threads) % all] + data[0];  // grid_sync
  if (mended) cooperative_groups::this_grid().sync();
  data[i] = far;  // grid_sync
}

CASE(grid_rounds) {
  const int i = blockIdx.x * threads + threadIdx.x;
  int sum = 0;
  for (int round = 0; round < n; ++round) {
    data[i] = round;  // grid_rounds
    cooperative_groups::this_grid().sync();
    sum += data[(i + threads) % all];  // grid_rounds
    if (mended) cooperative_groups::this_grid().sync();
  }
  data[all + i] = sum;
}

__device__ void arrive_and_wait(__mbarrier_t* barrier) {
  const __mbarrier_token_t token = __mbarrier_arrive(barrier);
  while (!__mbarrier_test_wait(barrier, token)) {
  }
}

CASE(open_phase) {
  __shared__ int tile[threads];
  __shared__ __mbarrier_t barrier;
  if (threadIdx.x == 0) __mbarrier_init(&barrier, threads);
  __syncthreads();
  int sum = 0;
  for (int round = 0; round < n; ++round) {
    tile[threadIdx.x] = round;  // open_phase
    arrive_and_wait(&barrier);
    sum += tile[(threadIdx.x + 32) % threads];  // open_phase
    if (mended) arrive_and_wait(&barrier);
  }
  data[blockIdx.x * threads + threadIdx.x] = sum;
}

CASE(unwritten_alloca) {
  auto* own = static_cast<volatile int*>(__builtin_alloca(n * sizeof(int)));
  for (int i = mended ? 0 : 1; i < n; ++i) own[i] = i;
  data[blockIdx.x * threads + threadIdx.x] = own[0] + 1;  // unwritten_alloca
}

CASE(uncached_flag) {
  if (threadIdx.x != 0) return;
  while (blockIdx.x > 0 && __ldcg(&flags[blockIdx.x - 1]) == 0) {
  }
  data[0] += 1;  // uncached_flag
  if (mended) __threadfence();
  __stcg(&flags[blockIdx.x], 1);
}

struct Bits {
  unsigned low : 3, high : 9;
};

CASE(bit_fields) {
  Bits* fresh = reinterpret_cast<Bits*>(data + 2 * all) + blockIdx.x * threads + threadIdx.x;
  fresh->low = threadIdx.x;
  fresh->high = n;
  if (!mended) data[blockIdx.x * threads + threadIdx.x] = data[3 * all] + 1;  // bit_fields
}

CASE(plain_spin) {
  if (threadIdx.x == 1 && !mended) {
    while (flags[0] == 0) {
    }
  }
  __syncthreads();  // plain_spin
}

CASE(endless) {
  if (threadIdx.x == 5) {
    for (unsigned i = n; i != (mended ? 100 : 101); i += 2) asm volatile("" : "+r"(i));  // endless
  }
}

CASE(constant_overrun) {
  int own[8];
  for (int i = 0; i < (mended ? 8 : 12); ++i) own[i] = data[i];  // constant_overrun
  flags[blockIdx.x * threads + threadIdx.x] = own[threadIdx.x % 8];
}

CASE(one_signals_for_all) {
  __shared__ bool is_last;
  data[blockIdx.x * threads + threadIdx.x] = n;  // one_signals_for_all
  if (mended || threadIdx.x != 70) __threadfence();
  __syncthreads();
  if (threadIdx.x == 0) is_last = atomicAdd(flags, 1) == blocks - 1;
  __syncthreads();
  if (!is_last) return;
  int sum = 0;
  for (int i = threadIdx.x; i < all; i += threads) sum += data[i];  // one_signals_for_all
  atomicAdd(flags + 1, sum);
}

// Block 0 gathers the others' flags, and lets them go on.
CASE(relayed_barrier) {
  const int i = blockIdx.x * threads + threadIdx.x;
  volatile int* waiting = flags;
  data[i] = i;  // relayed_barrier
  if (mended) __threadfence();
  __syncthreads();
  if (blockIdx.x > 0 && threadIdx.x == 0) {
    for (waiting[blockIdx.x] = 1; waiting[blockIdx.x] == 1;) {
    }
  }
  const bool gathers = blockIdx.x == 0 && threadIdx.x > 0 && threadIdx.x < blocks;
  while (gathers && waiting[threadIdx.x] == 0) {
  }
  __syncthreads();
  if (gathers) waiting[threadIdx.x] = 0;
  data[all + i] = data[(i + threads) % all];  // relayed_barrier
}

CASE(volatile_sort) {
  __shared__ volatile int cells[threads];
  const int t = threadIdx.x;
  cells[t] = data[threads - t];
  __syncthreads();
  for (int gap = 64; gap >= n * 4; gap /= 2) {
    if ((t & gap) == 0 && cells[t] > cells[t + gap]) cells[t + gap] = t;  // volatile_sort
    if (mended) __syncthreads();
  }
}

CASE(skipped_barrier) {
  if (mended || threadIdx.x < 64) __syncthreads();  // skipped_barrier
  data[blockIdx.x * threads + threadIdx.x] = n;     // skipped_barrier
}

CASE(volatile_stores) {
  volatile int* out = data;
  out[(mended ? blockIdx.x * threads : 0) + threadIdx.x] = blockIdx.x;  // volatile_stores
}

CASE(discarded_garbage) {
  __shared__ int cells[threads];
  const int t = threadIdx.x;
  if (mended || t < n) cells[t] = data[t];
  __syncthreads();
  int sum = 0;
  for (int i = 0; i < n; ++i) sum += cells[(t + i * threads) % (n * 16)] * i;  // discarded_garbage
  __syncthreads();
  if (t < n) flags[blockIdx.x * threads + t] = sum;
}

// Only the leader's `first` has a value, which the compiler must not take for a promise.
CASE(aggregated_append) {
  if (threadIdx.x % 3 != 1) return;
  const unsigned lanes = __activemask();
  const int lane = threadIdx.x % 32, leader = __ffs(lanes) - 1;
  int first;
  if (lane == leader) first = atomicAdd(flags, __popc(lanes) - !mended);
  first = __shfl_sync(lanes, first, leader);
  const int rank = __popc(lanes & ((1u << lane) - 1));
  data[first + rank] = blockIdx.x * threads + threadIdx.x;  // aggregated_append
}

// Two streams run it at once.
CASE(bucket_locks) {
  if (blockIdx.x > 0) return;
  while (mended && atomicCAS(&flags[threadIdx.x], 0, 1) != 0) {
  }
  __threadfence();
  data[threadIdx.x] += 1;  // bucket_locks
  __threadfence();
  if (mended) *(volatile int*)&flags[threadIdx.x] = 0;
}

#define ROW(name) {#name, name<false>, name<true>}
const struct {
  const char* name;
  void (*faulty)(int*, int*, int);
  void (*mended)(int*, int*, int);
} cases[] = {ROW(tree_sum),           ROW(neighbour),          ROW(open_round),
             ROW(global_bins),        ROW(in_place_shift),     ROW(uncleared_bins),
             ROW(short_fill),         ROW(unwritten_local),    ROW(local_overrun),
             ROW(shared_overrun),     ROW(half_mask),          ROW(split_barrier),
             ROW(absent_lanes),       ROW(same_value),         ROW(lockstep),
             ROW(volatile_tree),      ROW(shuffle_as_barrier), ROW(tile_sync),
             ROW(neighbouring_bytes), ROW(early_return),       ROW(lock),
             ROW(look_back),          ROW(last_block),         ROW(early_total),
             ROW(block_atomics),      ROW(grid_sync),          ROW(uncached_flag),
             ROW(bit_fields),         ROW(plain_spin),         ROW(endless),
             ROW(bucket_locks),       ROW(constant_overrun),   ROW(one_signals_for_all),
             ROW(relayed_barrier),    ROW(volatile_sort),      ROW(skipped_barrier),
             ROW(volatile_stores),    ROW(discarded_garbage),  ROW(aggregated_append),
             ROW(unawaited_copy),     ROW(wait_after_barrier), ROW(split_phase),
             ROW(grid_rounds),        ROW(open_phase),         ROW(unwritten_alloca)};

int main(int, char** arguments) {
  int numbers[2 * all], n = 8;
  for (int i = 0; i < 2 * all; ++i) numbers[i] = i;
  int *data, *flags;
  cudaMalloc(&data, 4 * all * sizeof(int));
  cudaMalloc(&flags, all * sizeof(int));
  cudaMemcpy(data, numbers, sizeof numbers, cudaMemcpyHostToDevice);
  cudaMemset(flags, 0, all * sizeof(int));
  void* parameters[] = {&data, &flags, &n};
  for (const auto& each : cases) {
    if (std::strcmp(each.name, arguments[1]) != 0) continue;
    const auto kernel = std::strcmp(arguments[2], "mended") == 0 ? each.mended : each.faulty;
    for (int launches = std::strcmp(each.name, "bucket_locks") == 0 ? 2 : 1; launches > 0;
         --launches) {
      cudaStream_t stream;
      cudaStreamCreate(&stream);
      cudaLaunchCooperativeKernel((void*)kernel, blocks, threads, parameters, 0, stream);
    }
  }
  cudaDeviceSynchronize();
  cudaFree(data);
  cudaFree(flags);
}
