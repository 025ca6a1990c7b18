// Which devices there are. This folder alone knows the back ends by name.
#pragma once

#include <deque>
#include <string>

#include "runtime/stream.hpp"

namespace pitchwise::platform {

/// The software devices, which the native API and the drop-ins share. They are made at first use,
/// under the runtime's lock, as PITCHWISE_DEVICES and PITCHWISE_DEVICE_MEMORY say. Throws Error if
/// those are malformed.
std::deque<runtime::Device>& devices();
runtime::Backend& software_backend();
std::vector<std::string> device_names();

/// The native API's context on a device such as "cpu" or "cuda:0", and on the GPU of a CUcontext,
/// where null stands for the current one. These let go of the runtime's lock, and throw Error.
const std::shared_ptr<runtime::Context>& context_named(std::string_view name);
const std::shared_ptr<runtime::Context>& context_adopting(void* cuda_context);

/// What stands for a software device's processors and cache.
struct HostFigures {
  std::size_t threads;
  std::size_t l2_bytes;
};
HostFigures host_figures();

}  // namespace pitchwise::platform
