// What happens before each thread of a running block, by PTX's memory model.
#pragma once

#include <unordered_map>

#include "ptx/race/thread_clock.hpp"

namespace pitchwise::ptx {

/// What has been released through one word of memory since it was last stored to. Atomics add to
/// it.
struct ReleaseSequence {
  /// The epoch of that store, or 0.
  Epoch head = 0;
  ThreadClock clock;
};
/// By address. One table serves a launch whose blocks release to each other, since those all run on
/// one host thread.
using ReleaseSequences = std::unordered_map<std::uintptr_t, ReleaseSequence>;

/// Barriers for a whole block or warp just raise a time. Only other ways to synchronise make
/// clocks.
class BlockOrder {
 public:
  BlockOrder(const EpochLayout& layout, std::uint32_t threads, ReleaseSequences& on_device)
      : layout_(layout), thread_count_(threads), on_device_(on_device) {}

  void start(std::uint64_t block);

  /// An epoch without its access and thread.
  [[nodiscard]] Epoch now() const { return layout_.epoch(block_, now_); }
  /// The block's epochs from `started()` up to this one precede all its threads.
  [[nodiscard]] Epoch settled() const { return layout_.epoch(block_, barrier_time_); }
  [[nodiscard]] Epoch started() const { return layout_.epoch(block_, 0); }
  /// Once it is, the order is no longer known.
  [[nodiscard]] bool is_out_of_time() const { return now_ >= layout_.last_time(); }

  /// Whether an access happens before the thread's next one.
  [[nodiscard]] bool precedes(Epoch epoch, std::uint32_t thread) const;
  /// The same for all threads of the block, by what they knew at their last whole barrier.
  [[nodiscard]] bool precedes_all(Epoch epoch) const;
  /// As precedes(), by whole barriers alone, which is quicker.
  [[nodiscard]] bool plainly_precedes(Epoch epoch, std::uint32_t thread) const;
  /// Whether both lanes have been in a shuffle or a vote since. Those order no memory.
  [[nodiscard]] bool have_shuffled_since(Epoch epoch, std::uint32_t thread) const;

  /// All threads have come to a barrier, or have exited.
  void pass_barrier();
  /// For a barrier with a count of threads. `warps` has a bit for each that has waited.
  void arrive(std::uint32_t barrier, std::uint32_t warp);
  void pass(std::uint32_t barrier, std::uint32_t warps);
  /// `lanes` may name some that have exited.
  void sync_warp(std::uint32_t warp, Lanes lanes);
  void shuffle(std::uint32_t warp, Lanes lanes);

  void fence(std::uint32_t thread, Scope scope);
  /// For accesses that are not weak: the first before the access is checked, the second after.
  void acquire(std::uintptr_t address, std::uint32_t thread, const MemoryAccess& access);
  void release(std::uintptr_t address, std::uint32_t thread, const MemoryAccess& access);

  /// Tests of this mbarrier acquire all that has been released through it so far.
  void complete_phase(std::uintptr_t address);

 private:
  /// What a thread knew at some time. Few fences are followed by a release, so only that makes it
  /// into one clock.
  struct View {
    ThreadClock own;
    ThreadClock of_block;
    /// All are 0 once they have gone into `own`.
    BlockTime barrier_time = 0;
    BlockTime warp_time = 0;
    BlockTime time = 0;
  };
  struct Thread {
    ThreadClock acquired;
    /// By Scope: what its relaxed reads have seen, for its next fence; and what its last fence has
    /// ordered before its later writes.
    std::array<ThreadClock, 2> observed;
    std::array<View, 2> fenced;
  };

  /// What some threads bring to a barrier.
  struct Arrival {
    ThreadClock known;
    /// By Scope.
    std::array<ThreadClock, 2> fenced;
  };

  [[nodiscard]] bool knows(const ThreadClock& clock, Epoch epoch) const;
  BlockTime tick();
  Thread& state_of(std::uint32_t thread);
  [[nodiscard]] Lanes lanes_in(std::uint32_t warp) const;
  View view_of(std::uint32_t thread);
  const ThreadClock& clock_of(View& view, std::uint32_t thread) const;
  void gather(Arrival& all, std::uint32_t warp, Lanes lanes) const;
  void hand_out(const Arrival& all, std::uint32_t warp, Lanes lanes);

  const EpochLayout& layout_;
  std::uint32_t thread_count_;
  ReleaseSequences& on_device_;
  ReleaseSequences in_block_;
  std::unordered_map<std::uintptr_t, ThreadClock> complete_phases_;

  std::uint64_t block_ = 0;
  BlockTime now_ = 1;
  BlockTime barrier_time_ = 1;
  std::array<BlockTime, base::max_block_threads / base::warp_size> warp_times_{};
  /// What any thread had acquired by the last barrier.
  ThreadClock acquired_;
  std::array<Arrival, barrier_count> arrived_;
  /// Whether a thread has had a fence since the last barrier.
  bool has_new_fences_ = false;
  /// Each is empty until the block needs it.
  std::vector<Thread> threads_;
  std::vector<BlockTime> shuffle_times_;
};

}  // namespace pitchwise::ptx
