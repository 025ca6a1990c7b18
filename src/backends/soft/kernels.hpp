// Modules and launches, by way of the PTX layer.
#pragma once

#include "base/watch.hpp"
#include "runtime/backend.hpp"

namespace pitchwise::soft {

/// As runtime::Backend::parse(). Also loads the compiler, so that a lack of one shows now.
std::shared_ptr<const runtime::Program> parse_ptx(std::string_view text, bool vectorise);

/// What passes between a running kernel and other threads.
struct KernelControl {
  /// Once set, a kernel that only polls memory ends, and run_kernel() throws.
  std::atomic<bool> abandon = false;
  /// Rises about every millisecond while the kernel only polls memory.
  std::atomic<std::uint64_t> idle_rounds = 0;
};

/// Runs a kernel, unless its context has a fault. Throws Error for a fault that does not stick.
/// `watch` may be null.
void run_kernel(const runtime::Launch& launch, KernelControl& control, base::Watch* watch);

}  // namespace pitchwise::soft
