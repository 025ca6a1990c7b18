// The driver waits for the device when memory or a module is freed, and the device may be waiting
// for the very thread that frees. So another thread does it.
#pragma once

#include <functional>

#include "backends/gpu/driver.hpp"

namespace pitchwise::gpu {

/// Runs a chore soon, in a context, and after those given earlier. Its errors are dropped, and
/// so is the chore once the process exits.
void tidy_later(ContextHandle context, std::function<void()> chore) noexcept;

/// Waits until all chores are done, or for a few seconds if the device holds them up.
void await_tidying();

}  // namespace pitchwise::gpu
