#include <pitchwise/machine.hpp>

#include "cpu/engine.hpp"
#include "cpu/threads.hpp"
#include "platform/devices.hpp"

namespace pitchwise {

std::size_t thread_count() { return cpu::thread_count(); }

void set_thread_count(std::size_t count) {
  base::for_operation("set_thread_count", [&] { cpu::set_thread_count(count); });
}

Info info() {
  const cpu::Config& config = cpu::config();
  const cpu::Caches& caches = config.tuning.caches;
  return {.version = PITCHWISE_VERSION,
          .simd_target = config.kernels.target,
          .threads = thread_count(),
          .l1_bytes = caches.l1,
          .l2_bytes = caches.l2,
          .l3_bytes = caches.l3,
          .devices = platform::device_names()};
}

}  // namespace pitchwise
