// What the checker knows of one allocation, from its making until after its end.
#pragma once

#include <functional>

#include "observers/check/accessor.hpp"
#include "observers/check/initialized_bytes.hpp"
#include "observers/check/vector_clock.hpp"

namespace pitchwise::check {

/// A call, and where it stands in the order. The lane is null if that is the host's moment.
struct LifetimeEvent {
  CallSite site = 0;
  Time time = 0;
  Epoch epoch = {};
};

/// The accesses of one lane that later work may not follow. Entries are ordered by sequence number,
/// and tagged with their actor.
struct AccessHistory {
  std::shared_ptr<QueueOrder> queue;
  BoxLog reads = {};
  BoxLog writes = {};
};

class AllocationShadow : public std::enable_shared_from_this<AllocationShadow> {
 public:
  /// All pageable memory.
  AllocationShadow();
  AllocationShadow(const runtime::Allocation& allocation, LifetimeEvent creation);

  [[nodiscard]] bool is_pageable() const { return id == 0; }
  /// Whether the host may use it directly.
  [[nodiscard]] bool is_host_visible() const { return is_host_visible_; }
  /// From where its bytes are counted.
  [[nodiscard]] std::optional<Address> origin() const;

  /// Drops what all work that is yet to be judged follows.
  std::vector<AccessHistory>& live_histories();
  AccessHistory& history_of(QueueOrder& queue);

  /// Fills it with a pattern, by which the host's own writes to device memory are noticed.
  void poison();
  void note_written(const Box& box) { initialized_.add(box); }
  void note_all_written() { initialized_.add_all(); }
  void drop_bitmap() {
    if (initialized_.has_bitmap()) initialized_.add_all();
  }
  [[nodiscard]] bool any_written(const Box& box);
  [[nodiscard]] base::ShadowRange range_at(Address address);

  std::uint64_t id = 0;
  runtime::Kind kind = runtime::Kind::registered;
  Bounds bounds;
  bool of_module = false;
  /// If so, it is a leak at exit.
  bool is_for_program_to_free = false;
  /// As runtime::describe(), with the size.
  std::string description;
  LifetimeEvent made;
  /// Set once the free has been judged.
  std::optional<LifetimeEvent> freed;
  std::optional<LifetimeEvent> released;
  /// Keeps the addresses from being given out again at once.
  runtime::Backing quarantined;
  /// Running kernels that have reached it.
  std::size_t running_kernels = 0;
  /// Reads of unwritten bytes, which one of those kernels may turn out to have written.
  struct SuspectRead {
    Box box;
    AccessorId accessor;
    std::function<void()> report;
  };
  std::vector<SuspectRead> suspect_reads;

 private:
  bool shows_host_writes(const Box& box);

  std::vector<AccessHistory> histories_;
  InitializedBytes initialized_;
  bool is_host_visible_ = true;
  bool poisoned_ = false;
};

}  // namespace pitchwise::check
