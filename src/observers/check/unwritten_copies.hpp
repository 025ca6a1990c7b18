// A copy on the device leaves a byte unwritten if it takes it from one that is.
#pragma once

#include "observers/check/operation.hpp"

namespace pitchwise::check {

struct UnwrittenRun {
  AllocationShadow* shadow;
  Bounds bytes;
};

/// For a command that is about to run: the bytes of device memory into which it copies unwritten
/// ones. If they are very many, the rest are left out, and so count as written.
std::vector<UnwrittenRun> unwritten_destinations(const runtime::Command& command,
                                                 const Operation& operation,
                                                 const AccessorTable& accessors);

}  // namespace pitchwise::check
