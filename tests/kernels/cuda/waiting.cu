// Kernels that finish only if a thread that polls lets others run.
#include "intrinsics.cuh"

// Sleeping gives the other threads their chance to get in, were the lock broken.
INLINE void count_under_lock(int* lock, volatile int* counter) {
  while (atomic_cas(lock, 0, 1) != 0) {
  }
  fence();
  const int seen = *counter;
  asm volatile("nanosleep.u32 20;" : : : "memory");
  *counter = seen + 1;
  fence();
  atomic_swap(lock, 0);
}

KERNEL lock_lanes(int* counts) {
  __shared__ int lock, counter;
  if (threadIdx.x == 0) lock = counter = 0;
  __syncthreads();
  count_under_lock(&lock, &counter);
  __syncthreads();
  counts[blockIdx.x] = counter;
}

KERNEL lock_blocks(int* lock, int* counter) { count_under_lock(lock, counter); }

// Turns go from the last thread to the first: against the order in which they start.
KERNEL take_turns(int* order) {
  __shared__ volatile int turn;
  if (threadIdx.x == 0) turn = 0;
  __syncthreads();
  const int own = blockDim.x - 1 - threadIdx.x;
  while (turn != own) {
  }
  order[own] = (own == 0 ? 0 : order[own - 1]) + threadIdx.x;
  fence();
  turn = own + 1;
}

KERNEL wait_for_next_block(volatile int* chain) {
  __shared__ int got;
  if (threadIdx.x == 0) {
    while (chain[blockIdx.x + 1] == 0) {
    }
    got = chain[blockIdx.x + 1];
  }
  __syncthreads();
  if (threadIdx.x == blockDim.x - 1) chain[blockIdx.x] = got + 1;
}

OUTLINE void sync_grid(int* arrivals, int passed) {
  __syncthreads();
  if (threadIdx.x == 0) {
    fence();
    atomic_add(arrivals, 1);
    while (atomic_add(arrivals, 0) < (passed + 1) * int(gridDim.x)) {
    }
    fence();
  }
  __syncthreads();
}

KERNEL rotate_grid(int rounds, int* values, int* arrivals) {
  for (int round = 0; round < rounds; ++round) {
    const int next = values[(global_index() + blockDim.x + 1) % (gridDim.x * blockDim.x)];
    sync_grid(arrivals, 2 * round);
    values[global_index()] = next;
    sync_grid(arrivals, 2 * round + 1);
  }
}

KERNEL wait_for_host(int* flags) {
  store_release(&flags[0], 1);
  while (load_acquire(&flags[1]) == 0) {
  }
  flags[2] = flags[1] + 1;
}
