// Which parallel regions of a watched kernel may log their accesses in a buffer, and so stay
// vectorised.
#pragma once

#include "ptx/compile/kernel_plan.hpp"

namespace pitchwise::ptx {

/// What a region logs.
struct LoggedAccesses {
  /// Indices into WatchPlan::accesses, in an order that every thread keeps.
  std::vector<std::uint32_t> in_order;
  /// Whether it uses the log's first two columns.
  bool checks_own_memory = false;
};

/// For the region that starts at instruction `first`. Nothing if each access must be recorded at
/// once: either an access is in a loop and would overwrite its log entry, or another thread may
/// observe it before the region ends.
std::optional<LoggedAccesses> plan_logging(const FunctionPlan& kernel, Index first,
                                           const WatchPlan& watch);

/// Whether a thread can come back to an instruction without leaving its region.
bool loops_within_region(const FunctionPlan& kernel, Index node);

}  // namespace pitchwise::ptx
