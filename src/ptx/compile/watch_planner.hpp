// Planning what a watched kernel checks by itself, and what it tells the recorder.
#pragma once

#include "ptx/compile/kernel_plan.hpp"

namespace pitchwise::ptx {

/// `codegen` has the addresses and the shared memory's layout.
WatchPlan plan_watch(const KernelPlan& plan, const CodegenState& codegen, bool finds_races);

}  // namespace pitchwise::ptx
