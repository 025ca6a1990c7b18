// Letting registers that are never needed at once share a slot.
#pragma once

#include <map>

#include "ptx/compile/flow.hpp"

namespace pitchwise::ptx {

/// Numbers the `registers` from 0 on. Writing one to its slot never spoils another that is live.
std::map<Index, std::size_t> share_slots(const Flow& flow, const std::set<Index>& registers);

}  // namespace pitchwise::ptx
