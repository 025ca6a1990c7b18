// Which parallel regions of a watched kernel may log their accesses in a buffer, and so stay
// vectorised.
#pragma once

#include "ptx/compile/kernel_plan.hpp"

namespace pitchwise::ptx {

/// The accesses that a region logs, as indices into CompiledKernel::accesses.
struct LoggedAccesses {
  /// In an order that every thread keeps.
  std::vector<std::uint32_t> global;
  std::vector<std::uint32_t> shared;
};

/// For the region that starts at instruction `first`. Nothing if each access must be recorded at
/// once: either an access is in a loop and would overwrite its log entry, or another thread may
/// observe it before the region ends.
std::optional<LoggedAccesses> plan_logging(const FunctionPlan& kernel, Index first,
                                           std::span<const MemoryAccess> accesses);

}  // namespace pitchwise::ptx
