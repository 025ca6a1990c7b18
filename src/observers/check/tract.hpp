// What the checker knows of one allocation, from its making until after its end.
#pragma once

#include <functional>

#include "observers/check/actors.hpp"
#include "observers/check/coverage.hpp"
#include "observers/check/order.hpp"

namespace pitchwise::check {

/// A call, and where it stands in the order. The lane is null if that is the host's moment.
struct Moment {
  CallSite site = 0;
  Time time = 0;
  Place place = {};
};

/// The accesses of one lane that later work may not follow. Entries are ordered by sequence number,
/// and tagged with their actor.
struct Trail {
  std::shared_ptr<Lane> lane;
  BoxLog reads = {};
  BoxLog writes = {};
};

class Tract : public std::enable_shared_from_this<Tract> {
 public:
  /// All pageable memory.
  Tract();
  Tract(const runtime::Allocation& allocation, Moment making);

  [[nodiscard]] bool is_pageable() const { return id == 0; }
  /// Whether the host may use it directly.
  [[nodiscard]] bool is_hosts() const { return is_hosts_; }
  /// From where its bytes are counted.
  [[nodiscard]] std::optional<Address> origin() const;

  /// Drops what all work that is yet to be judged follows.
  std::vector<Trail>& live_trails();
  Trail& trail_of(Lane& lane);

  /// Fills it with a pattern, by which the host's own writes to device memory are noticed.
  void poison();
  void note_written(const Box& box) { coverage_.add(box); }
  void note_all_written() { coverage_.add_all(); }
  void shed_bitmap() {
    if (coverage_.is_bulky()) coverage_.add_all();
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
  Moment made;
  /// Set once the free has been judged.
  std::optional<Moment> freed;
  std::optional<Moment> released;
  /// Keeps the addresses from being given out again at once.
  runtime::Backing quarantined;
  /// Running kernels that have reached it.
  std::size_t kernels_inside = 0;
  /// Reads of unwritten bytes, which one of those kernels may turn out to have written.
  struct Doubt {
    Box box;
    ActorId actor;
    std::function<void()> report;
  };
  std::vector<Doubt> doubts;

 private:
  bool shows_host_writes(const Box& box);

  std::vector<Trail> trails_;
  Coverage coverage_;
  bool is_hosts_ = true;
  bool poisoned_ = false;
};

}  // namespace pitchwise::check
