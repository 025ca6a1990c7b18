// An access as the race detector remembers it, in one word.
#pragma once

#include <algorithm>
#include <bit>

#include "ptx/lower/watch_plan.hpp"

namespace pitchwise::ptx {

/// A block's logical time. It starts at 1, and rises whenever any of its threads synchronise.
using BlockTime = std::uint32_t;

/// From the top down: two clear bits, the block's number, its time, the number of the access, and
/// the thread. So of one block's epochs the earlier is the smaller. 0 is none.
using Epoch = std::uint64_t;

/// A launch gives the time all the bits that its blocks and accesses leave.
class EpochLayout {
 public:
  static constexpr unsigned thread_bits = 10;
  static constexpr unsigned bits = 62;

  EpochLayout(std::uint64_t blocks, std::size_t accesses)
      : time_shift_(thread_bits + static_cast<unsigned>(std::bit_width(accesses))),
        block_shift_(
            std::clamp(bits - std::min(bits, static_cast<unsigned>(std::bit_width(blocks))),
                       time_shift_, std::min(bits, time_shift_ + 32))) {}

  /// It is 0 if the grid leaves no bits.
  [[nodiscard]] BlockTime last_time() const { return time_of(~Epoch{0}); }

  [[nodiscard]] Epoch epoch(std::uint64_t block, BlockTime time) const {
    return (block << block_shift_) | (Epoch{time} << time_shift_);
  }
  [[nodiscard]] std::uint64_t block_of(Epoch epoch) const { return epoch >> block_shift_; }
  [[nodiscard]] BlockTime time_of(Epoch epoch) const {
    return static_cast<BlockTime>(below(epoch, block_shift_) >> time_shift_);
  }
  [[nodiscard]] std::uint32_t access_of(Epoch epoch) const {
    return static_cast<std::uint32_t>(below(epoch, time_shift_) >> thread_bits);
  }
  static std::uint32_t thread_of(Epoch epoch) {
    return static_cast<std::uint32_t>(below(epoch, thread_bits));
  }

  /// The bits in which the epochs of one thread agree, and those of one instruction.
  [[nodiscard]] Epoch thread_mask() const {
    return (~Epoch{0} << block_shift_) | (base::max_block_threads - 1);
  }
  [[nodiscard]] Epoch access_mask() const {
    return (~Epoch{0} << bits) | below(~Epoch{0} << thread_bits, time_shift_);
  }

  [[nodiscard]] Distance distance(Epoch a, Epoch b) const {
    if (block_of(a ^ b) != 0) return Distance::other_block;
    const std::uint32_t differing = thread_of(a ^ b);
    if (differing >= base::warp_size) return Distance::same_block;
    return differing != 0 ? Distance::same_warp : Distance::same_thread;
  }

 private:
  static Epoch below(Epoch epoch, unsigned bit) { return epoch & ((Epoch{1} << bit) - 1); }

  unsigned time_shift_;
  unsigned block_shift_;
};

static_assert(base::max_block_threads == 1U << EpochLayout::thread_bits);

}  // namespace pitchwise::ptx
