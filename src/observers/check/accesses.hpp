// Lists the bytes that commands read and write, split by allocation.
#pragma once

#include "observers/check/operation.hpp"
#include "observers/check/shadow_memory.hpp"

namespace pitchwise::check {

/// Adds accesses to an operation. One box may span several allocations, since the planner joins
/// adjacent entries of a batch.
class AccessList {
 public:
  AccessList(Operation& operation, const ShadowMemory& shadow_memory)
      : operation_(operation), shadow_memory_(shadow_memory) {}

  /// Name the allocations that later boxes may lie in. All other addresses count as pageable.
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

/// Visits the regions of a Copy or a BatchCopy.
void for_each_region(const runtime::Command& command,
                     base::FunctionRef<const plan::RegionRef&> visit);

/// Lists the accesses of a Copy, BatchCopy or Fill; other commands have none. Sources are left out
/// unless `with_sources`.
void list_accesses(const runtime::Command& command, bool with_sources, Operation& operation,
                   const ShadowMemory& shadow_memory, AccessorTable& accessors);

/// Lists the sources of regions, looking their addresses up among the live allocations.
void list_sources(const plan::RegionList& regions, AccessorId accessor, Operation& operation,
                  const ShadowMemory& shadow_memory);

}  // namespace pitchwise::check
