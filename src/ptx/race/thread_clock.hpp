// A vector clock over the threads of a launch.
#pragma once

#include <memory>

#include "ptx/lane_set.hpp"
#include "ptx/race/epoch.hpp"

namespace pitchwise::ptx {

/// For each thread, the time before which its accesses are known to be over. A lock may pass
/// through a million threads, so a clock is an immutable tree that shares its nodes with the clocks
/// that it was joined from. A copy is cheap, and a join visits only the nodes that differ.
class ThreadClock {
 public:
  ThreadClock() = default;

  /// Knows of these lanes of one warp up to `time`.
  static ThreadClock of_lanes(std::uint64_t block, std::uint32_t warp, Lanes lanes, BlockTime time);
  /// The same with a time for each lane.
  static ThreadClock of_warp(std::uint64_t block, std::uint32_t warp,
                             const std::array<BlockTime, base::warp_size>& times);
  /// Knows of a whole block up to `time`.
  static ThreadClock of_block(std::uint64_t block, BlockTime time);

  void join(const ThreadClock& other);
  [[nodiscard]] bool knows(std::uint64_t block, std::uint32_t thread, BlockTime time) const;
  [[nodiscard]] bool empty() const { return !root_; }

 private:
  /// A Leaf at height 0, and else a Branch.
  using Node = std::shared_ptr<const void>;

  ThreadClock(std::uint64_t key, Node leaf);
  static Node joined(const Node& ours, const Node& theirs, unsigned height);
  void grow_to(unsigned height);
  [[nodiscard]] BlockTime time_at(std::uint64_t key, std::uint32_t lane) const;

  Node root_;
  unsigned height_ = 0;
};

}  // namespace pitchwise::ptx
