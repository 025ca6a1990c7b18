#pragma once

#include <algorithm>
#include <cstdlib>
#include <pitchwise/pitchwise.hpp>
#include <span>
#include <string>
#include <vector>

namespace pitchwise::testing {

inline constexpr std::string_view ptx_header = ".version 8.5\n.target sm_90\n.address_size 64\n";

/// "cpu", unless PITCHWISE_TEST_DEVICE names another, as scripts/gpu-check does.
inline std::string tested_device() {
  const char* chosen = std::getenv("PITCHWISE_TEST_DEVICE");
  return chosen != nullptr ? chosen : "cpu";
}

/// A device, a stream, and memory that lasts as long as they do.
struct Launcher {
  template <class T>
  std::span<T> upload(const std::vector<T>& values) {
    buffers.push_back(device.allocate<T>({values.size()}, {.memory = Memory::managed}));
    std::ranges::copy(values, buffers.back().as<T>());
    return {buffers.back().as<T>(), values.size()};
  }
  std::span<int> zeros(std::size_t count) { return upload(std::vector<int>(count)); }

  template <class... Args>
  void run(const Kernel& kernel, const LaunchOptions& options, Args... arguments) const {
    stream.launch(kernel, options, arguments...);
    stream.wait();
  }

  Device device = Device::open(tested_device());
  Stream stream = device.stream();
  std::vector<Buffer> buffers;
};

template <class T>
std::vector<T> copy_of(std::span<T> values) {
  return {values.begin(), values.end()};
}

}  // namespace pitchwise::testing
