// What a watched kernel does before each access.
#pragma once

#include "ptx/lower/step.hpp"

namespace pitchwise::ptx {

/// Adds the access to the setting's, and writes the code that reports `address`.
void watch_access(Step& step, const MemoryAccess& access, const Value& address);

}  // namespace pitchwise::ptx
