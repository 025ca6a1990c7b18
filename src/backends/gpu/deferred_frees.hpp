// The driver waits for the device when memory or a module is freed, and the device may be waiting
// for the very thread that frees. So another thread does it.
#pragma once

#include <functional>

#include "backends/gpu/driver.hpp"

namespace pitchwise::gpu {

/// Runs a task soon, in a context, and after those given earlier. Its errors are dropped, and
/// so is the task once the process exits.
void free_later(ContextHandle context, std::function<void()> task) noexcept;

/// Waits until all tasks are done, or for a few seconds if the device holds them up.
void wait_for_deferred_frees();

}  // namespace pitchwise::gpu
