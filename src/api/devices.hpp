// Which software devices there are. The native API and the drop-ins get their back ends from here.
#pragma once

#include <deque>
#include <string>

#include "runtime/device.hpp"

namespace pitchwise::api {

/// Made at first use, under the runtime's lock, as PITCHWISE_DEVICES and PITCHWISE_DEVICE_MEMORY
/// say. Throws Error if they are malformed.
std::deque<runtime::Device>& devices();

std::string device_name(const runtime::Device& device);
std::vector<std::string> device_names();

/// What stands for a device's processors and cache.
struct HostFigures {
  std::size_t threads;
  std::size_t l2_bytes;
};
HostFigures host_figures();

/// A runtime::HostCopy.
void copy_on_host(const plan::RegionRef& region);

}  // namespace pitchwise::api
