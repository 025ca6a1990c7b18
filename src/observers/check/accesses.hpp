// Lists the bytes that commands read and write, split by allocation.
#pragma once

#include <memory_resource>

#include "observers/check/operation.hpp"
#include "observers/check/shadow_memory.hpp"

namespace pitchwise::check {

/// Adds accesses to an operation. One box may span several allocations, since the planner joins
/// adjacent entries of a batch.
class AccessList {
 public:
  AccessList(Operation& operation, const ShadowMemory& shadow_memory)
      : operation_(operation), shadow_memory_(shadow_memory) {
    extents_.reserve(room_.size());
  }

  /// Name the allocations that later boxes may lie in. All other addresses count as pageable.
  void add_allocation(const runtime::AllocationRef& allocation);
  void add_allocation(std::shared_ptr<AllocationShadow> shadow);

  void add(const Box& box, AccessorId accessor);
  /// A row that continues the last access is joined to it. Returns whether the region's last part
  /// is in the host's reach.
  bool add(const plan::RegionRef& region, plan::Side side, AccessorId accessor);
  /// Adds the parts of its source that are in device memory to the operation's downloads.
  void add_download(const plan::RegionRef& region, AccessorId accessor);

 private:
  struct Extent {
    Bounds bounds;
    AllocationShadow* shadow;  ///< null for memory that is not the program's
    /// If so it has no shadow, but each of its mappings has.
    bool is_reserved_range = false;
  };

  /// Visits the parts of a box that lie in one allocation each, with their shadows.
  template <class Visit>
  void split(const Box& box, AccessorId accessor, const Visit& visit);
  template <class Visit>
  void split_by_mappings(const Box& box, AccessorId accessor, const Visit& visit);
  /// For a mapping, visits its physical memory.
  template <class Visit>
  void visit_in(AllocationShadow& shadow, Box box, AccessorId accessor, const Visit& visit);

  Operation& operation_;
  const ShadowMemory& shadow_memory_;
  /// Most commands have two allocations, and then need no heap.
  std::array<Extent, 2> room_;
  std::pmr::monotonic_buffer_resource memory_{room_.data(), sizeof(room_),
                                              std::pmr::new_delete_resource()};
  std::pmr::vector<Extent> extents_{&memory_};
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
