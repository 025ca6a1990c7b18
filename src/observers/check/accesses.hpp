// The bytes that commands use, by tract.
#pragma once

#include "observers/check/atlas.hpp"
#include "observers/check/operation.hpp"

namespace pitchwise::check {

/// Adds accesses to an operation. One box may lie in several tracts, since the planner joins
/// entries.
class AccessList {
 public:
  AccessList(Operation& operation, const Atlas& atlas) : operation_(operation), atlas_(atlas) {}

  /// These name the memory that later boxes may lie in; the rest is pageable.
  void know(const runtime::AllocationRef& hold);
  void know(const std::shared_ptr<Tract>& tract);

  void add(const Box& box, ActorId actor);
  void add(const plan::RegionRef& region, plan::Side side, ActorId actor);

 private:
  struct Known {
    Bounds bounds;
    Tract* tract;  ///< null for memory that is not the program's
  };

  Operation& operation_;
  const Atlas& atlas_;
  std::vector<Known> known_;
  bool sorted_ = true;
};

/// Of a Copy, BatchCopy or Fill; nothing for others. Sources are left out unless `with_sources`.
void list_accesses(const runtime::Command& command, bool with_sources, Operation& operation,
                   const Atlas& atlas, Actors& actors);

/// The sources of regions, looked up among the live tracts.
void list_sources(const plan::RegionList& regions, ActorId actor, Operation& operation,
                  const Atlas& atlas);

}  // namespace pitchwise::check
