// What a watched kernel does before each access.
#pragma once

#include "ptx/lower/instruction_context.hpp"

namespace pitchwise::ptx {

/// Adds the access to CodegenState::accesses, and writes the code that reports `address`.
void watch_access(InstructionContext& ctx, const MemoryAccess& access, const Value& address);

}  // namespace pitchwise::ptx
