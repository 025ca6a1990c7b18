// What Pitchwise found on this machine, and how much of it to use.
#pragma once

#include <cstddef>
#include <pitchwise/export.hpp>
#include <string>
#include <vector>

namespace pitchwise {

/// The most threads that one call uses, the caller included. By default this is
/// PITCHWISE_THREADS if set, else what the process's affinity mask and cgroup quota allow.
[[nodiscard]] PITCHWISE_API std::size_t thread_count();

/// Sets that number, up to 1024, for the whole process. 0 works out the default afresh.
PITCHWISE_API void set_thread_count(std::size_t count);

/// Later releases may add members.
struct Info {
  std::string version;      ///< "major.minor.patch"
  std::string simd_target;  ///< the instruction set of the kernels in use, such as "AVX2"
  std::size_t threads = 0;
  std::size_t l1_bytes = 0;  ///< data caches, from which the thresholds derive
  std::size_t l2_bytes = 0;
  std::size_t l3_bytes = 0;
  std::vector<std::string> devices;  ///< the names of the software devices
};

[[nodiscard]] PITCHWISE_API Info info();

}  // namespace pitchwise
