#pragma once

#include "backends/gpu/blocking.hpp"
#include "cpu/engine.hpp"

namespace pitchwise::platform {

/// The CPU engine, for the parts of a GPU's copies and fills that the host does.
inline gpu::HostRoutines gpu_host_routines() {
  return {[](const plan::RegionRef& region) { cpu::copy(region); }, cpu::fill};
}

}  // namespace pitchwise::platform
