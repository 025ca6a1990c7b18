// What a kernel's accesses are for, as far as the code around them tells. A checker needs this to
// tell flags from data, and padding from members.
#pragma once

#include "ptx/compile/kernel_plan.hpp"

namespace pitchwise::ptx {

/// Sets `listens` and `publishes`, and clears `needs_value` for what may be padding.
void find_purposes(const KernelPlan& plan, std::span<MemoryAccess> accesses);

}  // namespace pitchwise::ptx
