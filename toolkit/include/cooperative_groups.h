/* Cooperative groups: blocks, grids, tiles and coalesced groups. */
#pragma once

#ifdef PITCHWISE_HAS_DEVICE_CODE
#define PITCHWISE_MEMBER __device__ PITCHWISE_INLINE

namespace cooperative_groups {
namespace details {

PITCHWISE_DEVICE unsigned rank_in_block() {
  return (threadIdx.z * blockDim.y + threadIdx.y) * blockDim.x + threadIdx.x;
}
PITCHWISE_DEVICE unsigned block_threads() { return blockDim.x * blockDim.y * blockDim.z; }
PITCHWISE_DEVICE unsigned lane() { return __nvvm_read_ptx_sreg_laneid(); }
PITCHWISE_DEVICE unsigned first_lanes(unsigned count) {
  return count >= 32 ? ~0u : (1u << count) - 1;
}

/* The lanes of this thread's warp that its block has. */
PITCHWISE_DEVICE unsigned warp_lanes() {
  return first_lanes(block_threads() - (rank_in_block() & ~31u));
}

/* A value of any size, word by word. */
template <class _Tp>
PITCHWISE_DEVICE _Tp from_lane(unsigned mask, _Tp value, unsigned source) {
  int words[(sizeof(_Tp) + 3) / 4] = {};
  __builtin_memcpy(words, &value, sizeof(_Tp));
#pragma unroll
  for (int& word : words) word = __shfl_sync(mask, word, source);
  __builtin_memcpy((void*)&value, words, sizeof(_Tp));
  return value;
}

/* Launches that run at the same time have different counters. */
struct GridBarrier {
  unsigned arrivals;
  unsigned rounds;
};
static __device__ GridBarrier grid_barriers[1024];

}  // namespace details

/* A block, or some lanes of a warp. */
class thread_group {
 public:
  PITCHWISE_MEMBER void sync() const {
    if (mask_ == 0) return __syncthreads();
    __syncwarp(mask_);
  }
  PITCHWISE_MEMBER unsigned num_threads() const {
    return mask_ == 0 ? details::block_threads() : __popc(mask_);
  }
  PITCHWISE_MEMBER unsigned size() const { return num_threads(); }
  PITCHWISE_MEMBER unsigned thread_rank() const {
    return mask_ == 0 ? details::rank_in_block()
                      : __popc(mask_ & __nvvm_read_ptx_sreg_lanemask_lt());
  }

  /* Not part of CUDA: those of this thread's warp that are in the group. */
  PITCHWISE_MEMBER unsigned lanes() const { return mask_ == 0 ? details::warp_lanes() : mask_; }

 protected:
  PITCHWISE_MEMBER explicit thread_group(unsigned mask) : mask_(mask) {}

  /* 0 for a block. */
  unsigned mask_;
};

class thread_block : public thread_group {
 public:
  PITCHWISE_MEMBER thread_block() : thread_group(0) {}
  PITCHWISE_DEVICE void sync() { __syncthreads(); }
  PITCHWISE_DEVICE unsigned num_threads() { return details::block_threads(); }
  PITCHWISE_DEVICE unsigned size() { return details::block_threads(); }
  PITCHWISE_DEVICE unsigned thread_rank() { return details::rank_in_block(); }
  PITCHWISE_DEVICE dim3 group_index() { return blockIdx; }
  PITCHWISE_DEVICE dim3 thread_index() { return threadIdx; }
  PITCHWISE_DEVICE dim3 group_dim() { return blockDim; }
  PITCHWISE_DEVICE dim3 dim_threads() { return blockDim; }
};

class grid_group {
 public:
  PITCHWISE_DEVICE unsigned long long num_blocks() {
    return (unsigned long long)gridDim.x * gridDim.y * gridDim.z;
  }
  PITCHWISE_DEVICE unsigned long long block_rank() {
    return ((unsigned long long)blockIdx.z * gridDim.y + blockIdx.y) * gridDim.x + blockIdx.x;
  }
  PITCHWISE_DEVICE unsigned long long num_threads() {
    return num_blocks() * details::block_threads();
  }
  PITCHWISE_DEVICE unsigned long long size() { return num_threads(); }
  PITCHWISE_DEVICE unsigned long long thread_rank() {
    return block_rank() * details::block_threads() + details::rank_in_block();
  }
  PITCHWISE_DEVICE dim3 dim_blocks() { return gridDim; }
  PITCHWISE_DEVICE dim3 group_dim() { return gridDim; }
  PITCHWISE_DEVICE dim3 block_index() { return blockIdx; }

  PITCHWISE_DEVICE void sync() {
    __syncthreads();
    if (details::rank_in_block() == 0) {
      unsigned long long launch;
      asm("mov.u64 %0, %%gridid;" : "=l"(launch));
      /* Waiters only load a word of their own. Were they to poll the arrivals, the checker would
         take a fast block's next arrival for part of this barrier. */
      details::GridBarrier& barrier = details::grid_barriers[launch % 1024];
      const volatile unsigned* const rounds = &barrier.rounds;
      const unsigned round = *rounds;
      __threadfence();
      if (atomicInc(&barrier.arrivals, num_blocks() - 1) == num_blocks() - 1) {
        __threadfence();
        atomicAdd(&barrier.rounds, 1u);
      }
      while (*rounds == round) __nanosleep(20);
      __threadfence();
    }
    __syncthreads();
  }
};

/* Some lanes of a warp. Ranks count the group's lanes from the lowest on. */
class coalesced_group : public thread_group {
 public:
  PITCHWISE_MEMBER coalesced_group(unsigned mask, unsigned rank_among_groups, unsigned groups)
      : thread_group(mask), meta_rank_(rank_among_groups), meta_size_(groups) {}

  PITCHWISE_MEMBER void sync() const { __syncwarp(mask_); }
  PITCHWISE_MEMBER unsigned meta_group_rank() const { return meta_rank_; }
  PITCHWISE_MEMBER unsigned meta_group_size() const { return meta_size_; }

  template <class _Tp>
  PITCHWISE_MEMBER _Tp shfl(_Tp value, int rank) const {
    return details::from_lane(mask_, value, __fns(mask_, 0, (unsigned)rank % size() + 1));
  }
  template <class _Tp>
  PITCHWISE_MEMBER _Tp shfl_down(_Tp value, unsigned delta) const {
    return shfl_within(value, (long long)thread_rank() + delta);
  }
  template <class _Tp>
  PITCHWISE_MEMBER _Tp shfl_up(_Tp value, unsigned delta) const {
    return shfl_within(value, (long long)thread_rank() - delta);
  }

  PITCHWISE_MEMBER int any(int predicate) const { return __any_sync(mask_, predicate); }
  PITCHWISE_MEMBER int all(int predicate) const { return __all_sync(mask_, predicate); }
  PITCHWISE_MEMBER unsigned ballot(int predicate) const {
    return ranks_of(__ballot_sync(mask_, predicate));
  }
  template <class _Tp>
  PITCHWISE_MEMBER unsigned match_any(_Tp value) const {
    return ranks_of(__match_any_sync(mask_, value));
  }
  template <class _Tp>
  PITCHWISE_MEMBER unsigned match_all(_Tp value, int& all_match) const {
    return ranks_of(__match_all_sync(mask_, value, &all_match));
  }

 private:
  /* A rank outside the group stands for the thread's own. */
  template <class _Tp>
  PITCHWISE_MEMBER _Tp shfl_within(_Tp value, long long rank) const {
    return shfl(value, rank >= 0 && rank < size() ? rank : thread_rank());
  }

  PITCHWISE_MEMBER unsigned ranks_of(unsigned lanes) const {
    unsigned ranks = 0;
    for (unsigned rest = mask_, bit = 1; rest != 0; rest &= rest - 1, bit <<= 1) {
      if (lanes & rest & -rest) ranks |= bit;
    }
    return ranks;
  }

  unsigned meta_rank_;
  unsigned meta_size_;
};

template <unsigned Size, class Parent = void>
class thread_block_tile : public thread_block_tile<Size> {
 public:
  PITCHWISE_MEMBER explicit thread_block_tile(const Parent& parent)
      : thread_block_tile<Size>(parent.thread_rank() / Size, (parent.size() + Size - 1) / Size) {}
};

template <unsigned Size>
class thread_block_tile<Size, void> : public coalesced_group {
  static_assert(Size > 0 && Size <= 32 && (Size & (Size - 1)) == 0,
                "Pitchwise has tiles of 1, 2, 4, 8, 16 and 32 threads");

 public:
  PITCHWISE_MEMBER thread_block_tile(unsigned rank_among_tiles, unsigned tiles)
      : coalesced_group(
            details::first_lanes(Size) << (details::lane() & ~(Size - 1)) & details::warp_lanes(),
            rank_among_tiles, tiles) {}

  static __device__ constexpr unsigned num_threads() { return Size; }
  static __device__ constexpr unsigned size() { return Size; }
  PITCHWISE_DEVICE unsigned thread_rank() { return details::lane() % Size; }

  template <class _Tp>
  PITCHWISE_MEMBER _Tp shfl(_Tp value, int rank) const {
    return details::from_lane(mask_, value,
                              details::lane() - thread_rank() + (unsigned)rank % Size);
  }
  template <class _Tp>
  PITCHWISE_MEMBER _Tp shfl_down(_Tp value, unsigned delta) const {
    return shfl(value, thread_rank() + (delta < Size - thread_rank() ? delta : 0));
  }
  template <class _Tp>
  PITCHWISE_MEMBER _Tp shfl_up(_Tp value, unsigned delta) const {
    return shfl(value, thread_rank() - (delta <= thread_rank() ? delta : 0));
  }
  template <class _Tp>
  PITCHWISE_MEMBER _Tp shfl_xor(_Tp value, unsigned bits) const {
    return shfl(value, thread_rank() ^ bits);
  }
};

PITCHWISE_DEVICE thread_block this_thread_block() { return {}; }
PITCHWISE_DEVICE grid_group this_grid() { return {}; }
PITCHWISE_DEVICE thread_block_tile<1> this_thread() {
  return {details::rank_in_block(), details::block_threads()};
}
PITCHWISE_DEVICE coalesced_group coalesced_threads() { return {__activemask(), 0, 1}; }

template <unsigned Size, class Parent>
PITCHWISE_DEVICE thread_block_tile<Size, Parent> tiled_partition(const Parent& parent) {
  return thread_block_tile<Size, Parent>(parent);
}

PITCHWISE_DEVICE coalesced_group tiled_partition(const thread_group& parent, unsigned size) {
  if (size == 0 || size > 32 || (size & (size - 1)) != 0) __trap();
  const unsigned tile = parent.thread_rank() / size;
  return {__match_any_sync(parent.lanes(), tile), tile, (parent.size() + size - 1) / size};
}

template <class Label>
PITCHWISE_DEVICE coalesced_group labeled_partition(const coalesced_group& parent, Label label) {
  const unsigned mask = __match_any_sync(parent.lanes(), label);
  const unsigned leaders = __ballot_sync(parent.lanes(), details::lane() + 1 == __ffs(mask));
  return {mask, (unsigned)__popc(leaders & ((mask & -mask) - 1)), (unsigned)__popc(leaders)};
}

PITCHWISE_DEVICE coalesced_group binary_partition(const coalesced_group& parent, bool predicate) {
  const unsigned mask = __match_any_sync(parent.lanes(), predicate);
  const bool is_whole = mask == parent.lanes();
  return {mask, !is_whole && predicate, is_whole ? 1u : 2u};
}

template <class Group, class Function, class... Arguments>
PITCHWISE_DEVICE void invoke_one(const Group& group, Function&& function,
                                 Arguments&&... arguments) {
  if (group.thread_rank() == 0) function(static_cast<Arguments&&>(arguments)...);
}

template <class Group>
PITCHWISE_DEVICE void sync(const Group& group) {
  group.sync();
}
template <class Group>
PITCHWISE_DEVICE void synchronize(const Group& group) {
  group.sync();
}

}  // namespace cooperative_groups
#endif
