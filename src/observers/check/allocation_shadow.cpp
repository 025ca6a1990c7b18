#include "observers/check/allocation_shadow.hpp"

#include <fmt/format.h>

#include <cstring>

#include "runtime/memory.hpp"

namespace pitchwise::check {
namespace {

constexpr char poison_byte = '\xdb';
// Poisoning commits every page, which a larger buffer might never have needed.
constexpr std::size_t most_poisoned = std::size_t{256} << 20;
// Its small blocks soon need a bitmap, which has a bit for every byte of the arena.
constexpr std::size_t most_followed_in_heap = std::size_t{2} << 30;

}  // namespace

AllocationShadow::AllocationShadow()
    : bounds{0, ~Address{0}}, description("pageable host memory"), initialized_(bounds) {
  note_all_written();
}

AllocationShadow::AllocationShadow(const runtime::Allocation& allocation, LifetimeEvent creation)
    : id(allocation.id),
      kind(allocation.kind),
      bounds{allocation.start, allocation.end()},
      rows(allocation.rows),
      of_module(allocation.of_module),
      heap(allocation.heap),
      description(fmt::format("{} ({} bytes)", describe(allocation), allocation.size)),
      made(std::move(creation)),
      initialized_(bounds),
      is_host_visible_(allocation.host_may_touch()) {
  const bool is_too_sparse = heap && allocation.size > most_followed_in_heap;
  if (is_host_visible() || of_module || allocation.physical || is_too_sparse) note_all_written();
}

std::optional<Address> AllocationShadow::origin() const {
  return is_pageable() ? std::nullopt : std::optional(bounds.low);
}

void AllocationShadow::poison() {
  if (is_host_visible() || of_module) return;
  if (bounds.high - bounds.low > most_poisoned) return note_all_written();
  std::memset(reinterpret_cast<void*>(bounds.low), poison_byte, bounds.high - bounds.low);
  poisoned_ = true;
}

// Whether the poison in a box was overwritten. The host may also have written bytes that equal the
// poison, so the whole allocation then counts as written.
bool AllocationShadow::shows_host_writes(const Box& box) {
  for (std::size_t row = 0; poisoned_ && row < box.rows * box.slices; ++row) {
    const std::string_view bytes(reinterpret_cast<const char*>(box.row(row)), box.width);
    if (bytes.find_first_not_of(poison_byte) == std::string_view::npos) continue;
    note_all_written();
    return true;
  }
  return false;
}

bool AllocationShadow::any_written(const Box& box) {
  return initialized_.touches(box) || shows_host_writes(box);
}

std::optional<Bounds> AllocationShadow::first_unwritten(Bounds range) {
  const std::optional<Bounds> run = initialized_.first_missing(range);
  return run && shows_host_writes(Box::of(*run)) ? std::nullopt : run;
}

void AllocationShadow::note_unwritten(Bounds run, Caller copy) {
  if (!knows_its_writes_) return;
  initialized_.remove(run);
  if (std::exchange(unwritten_copy_, copy) != copy) unwritten_copied_ = {};
  unwritten_copied_.include(run);
}

std::optional<Caller> AllocationShadow::copy_that_left(Address address) const {
  return unwritten_copied_.meets({address, address + 1}) ? std::optional(unwritten_copy_)
                                                         : std::nullopt;
}

base::ShadowRange AllocationShadow::range_at(Address address) {
  const base::ShadowRange range = initialized_.range_at(address);
  const bool stale = range.kind == base::ShadowRange::Kind::unwritten && running_kernels <= 1 &&
                     shows_host_writes(Box::of({range.low, range.high}));
  return stale ? initialized_.range_at(address) : range;
}

}  // namespace pitchwise::check
