#pragma once

#include "gpu/driver.hpp"
#include "harness/implementation.hpp"

namespace bench::gpu {

/// Pitchwise's C call and its Plan; the driver's batch call and a loop of its single copies; and
/// one contiguous copy of as many bytes. Their runners only queue work. The GPU outlives them.
std::vector<Implementation> standard_implementations(const Gpu& gpu);

}  // namespace bench::gpu
