// What malloc() and free() in kernels take their memory from.
#pragma once

#include <atomic>
#include <cstdint>
#include <deque>
#include <map>
#include <mutex>
#include <optional>

namespace pitchwise::base {

/// Any thread may use it. Its records lie outside the arena, where no overrun can harm them.
class KernelHeap {
 public:
  /// An arena has so many times the bytes that may be in use. It only takes addresses, and spares
  /// splitting and joining blocks.
  static constexpr std::size_t arena_factor = 64;

  /// For a checker, `delays_reuse` keeps freed addresses unused until half the arena has been used.
  KernelHeap(std::uintptr_t arena, std::size_t limit, bool delays_reuse);

  /// 0 if the limit would be passed.
  std::uintptr_t allocate(std::size_t size);
  /// False unless a live block starts there.
  bool free(std::uintptr_t start);

  /// Rises with each free, in all heaps.
  static std::uint64_t now();
  /// The first address and the end of the block that holds an address, unless that was freed by
  /// `since`.
  [[nodiscard]] std::optional<std::pair<std::uintptr_t, std::uintptr_t>> block_at(
      std::uintptr_t address, std::uint64_t since) const;
  /// Whether the address lies in a block that is free.
  [[nodiscard]] bool was_freed(std::uintptr_t address) const;
  /// Whether any address has had two owners. A checker cannot tell those apart.
  [[nodiscard]] bool has_reused() const { return has_reused_; }

 private:
  struct Block {
    std::size_t size;
    /// The greatest size that it has had. An access may be judged after its block was reused.
    std::size_t reach;
    std::uint64_t freed_at = UINT64_MAX;
  };

  mutable std::mutex mutex_;
  std::atomic<bool> has_reused_ = false;
  std::size_t room_;
  std::uintptr_t next_;
  std::uintptr_t reuse_from_;
  std::uintptr_t end_;
  std::map<std::uintptr_t, Block> blocks_;
  /// By the bytes that each takes of the arena, oldest first.
  std::map<std::size_t, std::deque<std::uintptr_t>> spares_;
};

}  // namespace pitchwise::base
