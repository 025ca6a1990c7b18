// Letting registers that are never needed at once share a slot.
#pragma once

#include <map>

#include "ptx/compile/flow_graph.hpp"

namespace pitchwise::ptx {

/// Numbers the `registers` from 0 on. Writing one to its slot never clobbers another that is live.
std::map<Index, std::size_t> share_slots(const FlowGraph& flow, const std::set<Index>& registers);

}  // namespace pitchwise::ptx
