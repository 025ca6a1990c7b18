// Carrying out one command on the calling thread.
#pragma once

#include "backends/soft/kernels.hpp"

namespace pitchwise::soft {

/// Whether a wait is over. One on a revoked range is, and execute() then fails it.
bool is_over(const runtime::WaitValue& wait);

/// A WaitValue or a Dependency must be over already. Throws what a host function throws, and Error
/// for memory that was revoked or a temporary that cannot be had. A Launch is as for run_kernel().
void execute(runtime::Command& command, KernelControl& control, base::Watch* watch);

}  // namespace pitchwise::soft
