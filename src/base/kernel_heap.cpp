#include "base/kernel_heap.hpp"

#include <algorithm>
#include <bit>

#include "base/checked.hpp"

namespace pitchwise::base {
namespace {

constexpr std::size_t heap_alignment = 16;

constinit std::atomic<std::uint64_t> heap_clock = 0;

// Some bytes after each block belong to none.
std::size_t taken_by(std::size_t size) { return std::bit_ceil(size + heap_alignment); }

}  // namespace

KernelHeap::KernelHeap(std::uintptr_t arena, std::size_t limit, bool delays_reuse)
    : room_(limit),
      next_(arena + heap_alignment),
      reuse_from_(delays_reuse ? arena + (limit * arena_factor / 2) : arena),
      end_(arena + (limit * arena_factor)) {}

std::uintptr_t KernelHeap::allocate(std::size_t size) {
  const std::scoped_lock lock(mutex_);
  if (size == 0 || size > room_ / heap_alignment * heap_alignment) return 0;
  const std::size_t taken = taken_by(size);
  std::uintptr_t start = 0;
  if (std::deque<std::uintptr_t>& spares = spares_[taken];
      !spares.empty() && next_ >= reuse_from_) {
    start = spares.front();
    spares.pop_front();
    has_reused_ = true;
  } else {
    if (next_ + taken > end_) return 0;
    start = next_;
    next_ += taken;
  }
  room_ -= round_up(size, heap_alignment);
  Block& block = blocks_[start];
  block = {size, std::max(size, block.reach)};
  return start;
}

bool KernelHeap::free(std::uintptr_t start) {
  const std::scoped_lock lock(mutex_);
  const auto found = blocks_.find(start);
  if (found == blocks_.end() || found->second.freed_at != UINT64_MAX) return false;
  Block& block = found->second;
  block.freed_at = ++heap_clock;
  room_ += round_up(block.size, heap_alignment);
  spares_[taken_by(block.size)].push_back(start);
  return true;
}

std::uint64_t KernelHeap::now() { return heap_clock; }

std::optional<std::pair<std::uintptr_t, std::uintptr_t>> KernelHeap::block_at(
    std::uintptr_t address, std::uint64_t since) const {
  const std::scoped_lock lock(mutex_);
  const auto next = blocks_.upper_bound(address);
  if (next == blocks_.begin()) return std::nullopt;
  const auto& [start, block] = *std::prev(next);
  if (address - start >= block.reach || block.freed_at <= since) return std::nullopt;
  return std::pair(start, start + block.reach);
}

bool KernelHeap::was_freed(std::uintptr_t address) const {
  return block_at(address, 0) && !block_at(address, now());
}

}  // namespace pitchwise::base
