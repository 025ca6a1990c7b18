// Copies in which the host takes part, and so must wait.
#pragma once

#include "backends/gpu/job.hpp"

namespace pitchwise::gpu {

/// The CPU's own routines.
struct HostRoutines {
  void (*copy)(const plan::RegionRef& region);
  void (*fill)(plan::RegionRef region, std::span<const std::byte> element);
};

/// Runs any plan on a stream that is not being captured, and returns when it has finished. The CPU
/// moves what goes from host memory to host memory, and packs pageable operands that the driver
/// could only take row by row, so the stream's earlier work must not use the operands.
void copy_and_wait(const plan::BatchPlan& plan, plan::Shift shift, const MemoryMap& memory_map,
                   GpuOptions gpu_options, const Target& target, const HostRoutines& host);

}  // namespace pitchwise::gpu
