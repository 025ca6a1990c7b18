// The shadow state of one allocation: its lifetime, its access histories and its written bytes. It
// outlives the allocation, so that a use after the free can be named.
#pragma once

#include <functional>

#include "base/kernel_heap.hpp"
#include "observers/check/access_histories.hpp"
#include "observers/check/guarded_pages.hpp"
#include "observers/check/initialized_bytes.hpp"

namespace pitchwise::check {

/// An allocation or a free. `epoch.queue` is null unless the call is stream-ordered.
struct LifetimeEvent {
  CallSite site = 0;
  Time time = 0;
  Epoch epoch = {};
};

class AllocationShadow : public std::enable_shared_from_this<AllocationShadow> {
 public:
  /// The one shadow that stands for all pageable memory.
  AllocationShadow();
  AllocationShadow(const runtime::Allocation& allocation, LifetimeEvent creation);

  [[nodiscard]] bool is_pageable() const { return id == 0; }
  /// Whether the host may use it directly.
  [[nodiscard]] bool is_host_visible() const { return is_host_visible_; }
  /// Whether flags in it may be set or read by more than this process's work.
  [[nodiscard]] bool may_hold_outside_flags() const { return is_host_visible_ || is_shared; }
  /// For a mapping: what gives an address of `physical`, when it is added to one of these.
  [[nodiscard]] Address shift() const { return physical->bounds.low - bounds.low; }
  /// The address from which reports count offsets; none for pageable memory.
  [[nodiscard]] std::optional<Address> origin() const;

  /// Fills device memory with a pattern, by which the host's direct writes to it are noticed.
  void poison();
  void note_written(const Box& box) { initialized_.add(box); }
  /// For good, since it may get writes that are not seen.
  void note_all_written() {
    initialized_.add_all();
    knows_its_writes_ = false;
  }
  [[nodiscard]] bool knows_its_writes() const { return knows_its_writes_; }
  /// A copy has brought unwritten bytes here.
  void note_unwritten(Bounds run, Caller copy);
  /// The last such copy, if it may be the one that left this byte unwritten.
  [[nodiscard]] std::optional<Caller> copy_that_left(Address address) const;
  void drop_bitmap() {
    if (initialized_.has_bitmap()) note_all_written();
  }
  [[nodiscard]] bool any_written(const Box& box);
  [[nodiscard]] bool is_surely_written(const Box& box) { return initialized_.surely_covers(box); }
  [[nodiscard]] std::optional<Bounds> first_unwritten(Bounds range);
  [[nodiscard]] base::ShadowRange range_at(Address address);

  std::uint64_t id = 0;
  runtime::Kind kind = runtime::Kind::registered;
  Bounds bounds;
  runtime::Allocation::Rows rows;
  bool of_module = false;
  /// For a mapping. Its own histories only tell whether it was used after its end; races and
  /// written bytes are those of this.
  std::shared_ptr<AllocationShadow> physical;
  /// For the arena of kernels' malloc().
  std::shared_ptr<const base::KernelHeap> heap;
  /// Whether accesses to one address may be to different blocks, and so no race.
  [[nodiscard]] bool reuses_addresses() const { return heap && heap->has_reused(); }
  /// Whether another process may use it.
  bool is_shared = false;
  /// If so, it counts as a leak when it is still live at exit.
  bool is_for_program_to_free = false;
  /// As runtime::describe(), with the size.
  std::string description;
  AccessHistories histories;
  LifetimeEvent made;
  /// For pinned or registered memory: when its free began to wait for the device.
  Time free_began = 0;
  /// Set once the free has been analysed.
  std::optional<LifetimeEvent> freed;
  /// Set once the runtime has ended the allocation, by a free or otherwise.
  std::optional<LifetimeEvent> released;
  /// It stands for any number of neighbours that were released long ago, and has no call sites.
  bool is_tombstone = false;
  /// Whether the host's accesses to it are sought; and its pages, if any can be guarded for that.
  bool is_watched = false;
  std::shared_ptr<GuardedPages> pages;
  /// How many running kernels have accessed the allocation.
  std::size_t running_kernels = 0;
  /// A read of unwritten bytes. It is reported when the last of those kernels ends, unless one of
  /// them turns out to have written the bytes.
  struct SuspectRead {
    Box box;
    AccessorId accessor;
    std::function<void()> report;
  };
  std::vector<SuspectRead> suspect_reads;

 private:
  bool shows_host_writes(const Box& box);

  InitializedBytes initialized_;
  bool is_host_visible_ = true;
  bool poisoned_ = false;
  bool knows_its_writes_ = true;
  Caller unwritten_copy_;
  Bounds unwritten_copied_;
};

}  // namespace pitchwise::check
