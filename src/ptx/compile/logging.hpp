// Which stretches of a watched kernel may log their accesses, and so stay vectorised.
#pragma once

#include "ptx/compile/kernel_plan.hpp"

namespace pitchwise::ptx {

/// The accesses that a stretch logs, as indices into all.
struct LoggedAccesses {
  /// In an order that every thread keeps.
  std::vector<std::uint32_t> global;
  std::vector<std::uint32_t> shared;
};

/// For the stretch from instruction `first` to the next suspensions. Nothing if it must report each
/// access at once: since one may be repeated, or another thread may hear of it before the stretch
/// has ended.
std::optional<LoggedAccesses> plan_logging(const FunctionPlan& kernel, Index first,
                                           std::span<const MemoryAccess> accesses);

}  // namespace pitchwise::ptx
