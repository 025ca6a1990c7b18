#include "api/devices.hpp"

#include <fmt/format.h>

#include "backends/soft/backend.hpp"
#include "base/settings.hpp"
#include "cpu/engine.hpp"
#include "cpu/threads.hpp"
#include "runtime/lock.hpp"

namespace pitchwise::api {

std::deque<runtime::Device>& devices() {
  constexpr std::size_t most_devices = 64;
  constexpr std::size_t default_memory = std::size_t{8} << 30;
  // Never destroyed: static destructors may use a device.
  static auto* const all = new std::deque<runtime::Device>;
  if (all->empty()) {
    cpu::engine();  // checks its own settings
    const std::size_t count = base::count_setting("PITCHWISE_DEVICES", most_devices).value_or(1);
    const std::size_t memory =
        base::size_setting("PITCHWISE_DEVICE_MEMORY").value_or(default_memory);
    while (all->size() < count) {
      all->emplace_back(soft::backend(), static_cast<int>(all->size()), memory);
    }
  }
  return *all;
}

std::string device_name(const runtime::Device& device) {
  if (device.backend().on_gpu()) return fmt::format("cuda:{}", device.ordinal());
  return device.ordinal() == 0 ? "cpu" : fmt::format("cpu:{}", device.ordinal());
}

std::vector<std::string> device_names() {
  const runtime::Lock lock;
  std::vector<std::string> names;
  for (const runtime::Device& device : devices()) names.push_back(device_name(device));
  return names;
}

HostFigures host_figures() { return {cpu::thread_count(), cpu::engine().tuning.caches.l2}; }

void copy_on_host(const plan::RegionRef& region) { cpu::copy(region); }

}  // namespace pitchwise::api
