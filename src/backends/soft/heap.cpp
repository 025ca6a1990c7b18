#include "backends/soft/heap.hpp"

#include <sys/mman.h>
#include <sys/resource.h>

#include <bit>
#include <utility>

#include "base/pages.hpp"

namespace pitchwise::soft {
namespace {

using plan::Address;

using base::round_up;

// The rest of the address space, which ends just above the stack, is left to the program.
std::size_t most_quarantined() {
  rlimit limit{RLIM_INFINITY, RLIM_INFINITY};
  getrlimit(RLIMIT_AS, &limit);
  return std::min<std::size_t>(limit.rlim_cur,
                               std::bit_ceil(plan::address_of(__builtin_frame_address(0)))) /
         16;
}

}  // namespace

Address Heap::take(std::size_t size, std::size_t alignment) {
  const std::scoped_lock lock(mutex_);
  const std::size_t needed = size + alignment - granule;
  auto best = gaps_by_size_.lower_bound({needed, 0});
  if (best == gaps_by_size_.end() && (quarantined_bytes_ >= most_quarantined() || !grow(needed))) {
    reuse_quarantined();
    if (gaps_by_size_.lower_bound({needed, 0}) == gaps_by_size_.end() && !grow(needed)) return 0;
  }
  best = gaps_by_size_.lower_bound({needed, 0});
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

void Heap::quarantine(Address start, std::size_t size) {
  const std::scoped_lock lock(mutex_);
  quarantined_bytes_ += size;
  plan::Bounds joined{start, start + size};
  // The gaps that alignment has left between blocks go along, or no ranges would join.
  if (const auto gap = gaps_.find(joined.high);
      gap != gaps_.end() && gap->second < base::page_size()) {
    joined.high += gap->second;
    remove_gap(gap->first, gap->second);
  }
  if (const auto next = gaps_.lower_bound(start); next != gaps_.begin()) {
    const auto [gap, gap_size] = *std::prev(next);
    if (gap + gap_size == start && gap_size < base::page_size()) {
      joined.low = gap;
      remove_gap(gap, gap_size);
    }
  }
  if (const auto after = quarantined_.extract(joined.high)) joined.high = after.mapped();
  if (const auto next = quarantined_.lower_bound(joined.low);
      next != quarantined_.begin() && std::prev(next)->second == joined.low) {
    joined.low = std::prev(next)->first;
  }
  quarantined_[joined.low] = joined.high;

  // The units that this block has a part in, and that are now wholly in quarantine.
  const auto whole_units = [&](std::size_t unit) {
    return plan::Bounds{std::max(round_up(joined.low, unit), start / unit * unit),
                        std::min(joined.high / unit * unit, round_up(start + size, unit))};
  };
  const std::size_t page = base::page_size();
  // Only a new mapping frees a page table too, and those would add up.
  const plan::Bounds tables = whole_units(page * (page / sizeof(Address)));
  if (tables.low < tables.high)
    base::map_private(tables.low, tables.high - tables.low, base::Protection::read_write);
  const plan::Bounds pages = whole_units(page);
  if (pages.low < pages.high)
    madvise(reinterpret_cast<void*>(pages.low), pages.high - pages.low, MADV_DONTNEED);
}

void Heap::end_quarantine() {
  const std::scoped_lock lock(mutex_);
  reuse_quarantined();
}

void Heap::reuse_quarantined() {
  for (const auto& [start, end] : quarantined_) add_gap(start, end - start);
  quarantined_.clear();
  quarantined_bytes_ = 0;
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
