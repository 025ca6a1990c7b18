// Putting findings into words.
#pragma once

#include "observers/check/ledger.hpp"
#include "observers/check/operation.hpp"

namespace pitchwise::check {

/// An access, and its place in the order.
struct Deed {
  const Lane& lane;
  Time time;
  ActorId actor;
  Box box;
};

/// A value wait or write.
struct WordUse {
  const Lane& lane;
  Caller caller;
  const runtime::WaitValue& wait;
};

/// What holds up one lane.
struct Obstacle {
  const Lane& lane;
  const Operation& operation;
  /// For a value wait: what the word holds.
  std::uint64_t content = 0;
  /// Value writes to that word which have not run.
  std::vector<WordUse> writers = {};
};

/// A `time` tells occasions apart: what is found more than once at one time is counted once.
class Reports {
 public:
  Reports(Ledger& ledger, const Actors& actors) : ledger_(ledger), actors_(actors) {}

  void race(const Tract& tract, const Deed& one, const Deed& other, Time time);
  void host_edit(const Tract& tract, const Deed& deed, CallSite noticed_by);
  void own_overlap(const Tract& tract, const Deed& read, const Box& written);
  /// Two accesses of a batch, whose `time` is the number of their entry.
  void dependent_entries(const Tract& tract, const Deed& first, const Deed& second, Time time);

  void use_after_free(const Tract& tract, const Deed& use, const Moment& free);
  void use_before_allocation(const Tract& tract, const Deed& use);
  void unwritten_source(const Tract& tract, const Deed& read);
  /// `tract` holds the address or is the nearest, and may be null.
  void violation(const Tract* tract, const base::Violation& violation, const Deed& deed);
  void kernel_fault(const Lane& lane, const Operation& launch, const std::string& message);

  /// `tract` is the one that the refusal is about, or null.
  void refusal(CallSite site, const Error& error, const Tract* tract, Time time);
  void misuse(CallSite site, const std::string& reason, Time time);

  /// The obstacles start with the lane for which the host waits.
  void stall(CallSite site, std::span<const Obstacle> obstacles, double seconds, Time time);
  void lost_wakeup(const Tract& tract, const WordUse& wait, const WordUse& write, Time time);
  /// Allocations of one site.
  void leak(std::span<const std::shared_ptr<Tract>> tracts);

 private:
  [[nodiscard]] Party party(const Deed& deed) const;

  Ledger& ledger_;
  const Actors& actors_;
};

}  // namespace pitchwise::check
