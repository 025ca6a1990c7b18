// Estimates how far apart the accesses of neighbouring threads (along x) are. Only speed depends on
// the estimate.
#pragma once

#include "ptx/compile/loop_nest.hpp"

namespace pitchwise::ptx {

enum class AccessPattern : std::uint8_t {
  none,       ///< no access, or all at one address
  coalesced,  ///< at most a cache line apart
  scattered,  ///< further, or not known
};

/// By instruction.
std::vector<AccessPattern> guess_access_patterns(const FlowGraph& flow, const LoopNest& nest);

}  // namespace pitchwise::ptx
