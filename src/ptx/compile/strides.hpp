// A guess at how the accesses of threads that are neighbours along x lie to each other. Only speed
// depends on it.
#pragma once

#include "ptx/compile/loop_nest.hpp"

namespace pitchwise::ptx {

enum class Spacing : std::uint8_t {
  none,       ///< no access, or all at one address
  close,      ///< at most a cache line apart
  scattered,  ///< further, or not known
};

/// By instruction.
std::vector<Spacing> guess_spacing(const Flow& flow, const LoopNest& nest);

}  // namespace pitchwise::ptx
