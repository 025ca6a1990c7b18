#include "backends/soft/heap.hpp"

#include <sys/mman.h>

#include "base/pages.hpp"

namespace pitchwise::soft {
namespace {

using plan::Address;

using base::round_up;

}  // namespace

Address Heap::take(std::size_t size, std::size_t alignment) {
  const std::scoped_lock lock(mutex_);
  const std::size_t needed = size + alignment - granule;
  auto best = gaps_by_size_.lower_bound({needed, 0});
  if (best == gaps_by_size_.end()) {
    if (!grow(needed)) return 0;
    best = gaps_by_size_.lower_bound({needed, 0});
  }
  const auto [gap_size, gap] = *best;
  const Address start = round_up(gap, alignment);
  remove_gap(gap, gap_size);
  add_gap(gap, start - gap);
  add_gap(start + size, gap + gap_size - start - size);
  return start;
}

void Heap::give_back(Address start, std::size_t size) {
  // Smaller blocks keep their pages: they are soon reused, and faulting costs more than copying.
  constexpr std::size_t least_returned = std::size_t{32} << 20;
  if (size >= least_returned) {
    const std::size_t page = base::page_size();
    const Address first = round_up(start, page);
    madvise(reinterpret_cast<void*>(first), (start + size - first) / page * page, MADV_DONTNEED);
  }
  const std::scoped_lock lock(mutex_);
  add_gap(start, size);
}

bool Heap::reserves(plan::Bounds range) const {
  const auto next = start_by_end_.upper_bound(range.low);
  return next != start_by_end_.end() && next->second < range.high;
}

// Pages cost nothing until they are touched.
bool Heap::grow(std::size_t size) {
  size = round_up(size, std::size_t{256} << 20);
  void* memory = mmap(nullptr, size, PROT_READ | PROT_WRITE,
                      MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0);
  if (memory == MAP_FAILED) return false;
  const Address start = plan::address_of(memory);
  start_by_end_.emplace(start + size, start);
  add_gap(start, size);
  return true;
}

void Heap::add_gap(Address start, std::size_t size) {
  if (size == 0) return;
  if (const auto next = gaps_.find(start + size); next != gaps_.end()) {
    size += next->second;
    remove_gap(next->first, next->second);
  }
  if (const auto next = gaps_.lower_bound(start); next != gaps_.begin()) {
    const auto [before, before_size] = *std::prev(next);
    if (before + before_size == start) {
      remove_gap(before, before_size);
      start = before;
      size += before_size;
    }
  }
  gaps_.emplace(start, size);
  gaps_by_size_.emplace(size, start);
}

void Heap::remove_gap(Address start, std::size_t size) {
  gaps_.erase(start);
  gaps_by_size_.erase({size, start});
}

}  // namespace pitchwise::soft
