// What a kernel's accesses are for, as far as the code around them tells. A checker needs this to
// tell flags from data, and padding from members.
#pragma once

#include "ptx/compile/kernel_plan.hpp"

namespace pitchwise::ptx {

/// Sets `may_acquire` and `may_release`, clears `needs_value` for what may be padding, and gives
/// Use::poll to the load that a compare-and-swap loop starts from.
void classify_accesses(const KernelPlan& plan, std::span<MemoryAccess> accesses);

}  // namespace pitchwise::ptx
