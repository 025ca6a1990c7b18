// Opening GPUs. The drop-ins call nothing here, so they never link the code that loads a driver.
#pragma once

#include "backends/gpu/backend.hpp"
#include "runtime/stream.hpp"

namespace pitchwise::api {

/// The device of a CUDA context, which is made at first use under the runtime's lock. Throws Error.
const std::shared_ptr<runtime::Context>& gpu_in(gpu::ContextHandle handle);

/// Null for a software device.
gpu::Backend* gpu_of(const runtime::Context& context);

gpu::Host cpu_routines();

}  // namespace pitchwise::api
