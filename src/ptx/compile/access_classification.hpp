// What a kernel's accesses are for, as far as the code around them tells. A checker needs this to
// tell flags from data, and padding from members.
#pragma once

#include "ptx/compile/flow_graph.hpp"

namespace pitchwise::ptx {

/// Completes the accesses of one function, by instruction, whose spaces are known. Sets what tells
/// of flags, clears `needs_value` where unwritten bytes may do no harm, and makes a poll of the
/// load that a compare-and-swap loop starts from.
void classify_accesses(const FlowGraph& flow, bool kernel_releases,
                       std::map<Index, MemoryAccess>& accesses);

}  // namespace pitchwise::ptx
