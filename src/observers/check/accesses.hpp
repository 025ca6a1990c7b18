// The bytes that commands use, by tract.
#pragma once

#include "observers/check/operation.hpp"
#include "observers/check/shadow_memory.hpp"

namespace pitchwise::check {

/// Adds accesses to an operation. One box may lie in several tracts, since the planner joins
/// entries.
class AccessList {
 public:
  AccessList(Operation& operation, const ShadowMemory& shadow_memory)
      : operation_(operation), shadow_memory_(shadow_memory) {}

  /// These name the memory that later boxes may lie in; the rest is pageable.
  void add_allocation(const runtime::AllocationRef& allocation);
  void add_allocation(const std::shared_ptr<AllocationShadow>& shadow);

  void add(const Box& box, AccessorId accessor);
  void add(const plan::RegionRef& region, plan::Side side, AccessorId accessor);

 private:
  struct Extent {
    Bounds bounds;
    AllocationShadow* shadow;  ///< null for memory that is not the program's
  };

  Operation& operation_;
  const ShadowMemory& shadow_memory_;
  std::vector<Extent> extents_;
  bool sorted_ = true;
};

/// Of a Copy, BatchCopy or Fill; nothing for others. Sources are left out unless `with_sources`.
void list_accesses(const runtime::Command& command, bool with_sources, Operation& operation,
                   const ShadowMemory& shadow_memory, AccessorTable& accessors);

/// The sources of regions, looked up among the live tracts.
void list_sources(const plan::RegionList& regions, AccessorId accessor, Operation& operation,
                  const ShadowMemory& shadow_memory);

}  // namespace pitchwise::check
