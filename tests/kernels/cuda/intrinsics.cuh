// What a toolkit's headers would declare, as far as these kernels need it.
#pragma once

#define KERNEL extern "C" __global__ void
#define INLINE static __device__ inline __attribute__((always_inline))
#define OUTLINE static __device__ __attribute__((noinline))

constexpr unsigned all_lanes = ~0U;

INLINE unsigned global_index() { return blockIdx.x * blockDim.x + threadIdx.x; }
INLINE unsigned lane() { return threadIdx.x % 32; }

INLINE int shuffle_down(int value, int by) {
  return __nvvm_shfl_sync_down_i32(all_lanes, value, by, 31);
}
INLINE int shuffle_up(int value, int by) {
  return __nvvm_shfl_sync_up_i32(all_lanes, value, by, 0);
}
INLINE int shuffle(int value, int from) {
  return __nvvm_shfl_sync_idx_i32(all_lanes, value, from, 31);
}
INLINE unsigned ballot(bool vote) { return __nvvm_vote_ballot_sync(all_lanes, vote); }

INLINE int atomic_add(int* word, int value) { return __nvvm_atom_add_gen_i(word, value); }
INLINE int atomic_swap(int* word, int value) { return __nvvm_atom_xchg_gen_i(word, value); }
INLINE int atomic_cas(int* word, int old, int value) {
  return __nvvm_atom_cas_gen_i(word, old, value);
}
INLINE void fence() { __nvvm_membar_gl(); }
INLINE int load_acquire(const int* word) {
  int value;
  asm volatile("ld.acquire.gpu.s32 %0, [%1];" : "=r"(value) : "l"(word) : "memory");
  return value;
}
INLINE void store_release(int* word, int value) {
  asm volatile("st.release.gpu.s32 [%0], %1;" : : "l"(word), "r"(value) : "memory");
}

INLINE int warp_sum(int value) {
  for (int by = 16; by > 0; by /= 2) value += shuffle_down(value, by);
  return value;
}
