// Waiting for a word and changing one: by the driver's stream operations where they can express it,
// else by a kernel of one thread, or by the host.
#pragma once

#include "backends/gpu/card.hpp"
#include "runtime/command.hpp"

namespace pitchwise::gpu {

/// For a space that kernels reach.
void submit(const runtime::WaitValue& wait, MemorySpace space, const Target& target);
void submit(const runtime::WriteValue& write, MemorySpace space, const Target& target);
void submit_fence(const Target& target);

/// For host memory. They return when it is done.
void run_on_host(const runtime::WaitValue& wait);
void run_on_host(const runtime::WriteValue& write);

}  // namespace pitchwise::gpu
