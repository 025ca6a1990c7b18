// What Linux says about the caches and about this process's share of the CPUs.
// `root` is put before every path, so that tests can supply their own files.
#pragma once

#include <cstddef>
#include <optional>
#include <string>

namespace pitchwise::cpu {

/// Bytes of data cache that one core can use. The defaults stand in where the system is silent.
struct Caches {
  std::size_t l1 = std::size_t{32} << 10;
  std::size_t l2 = std::size_t{1} << 20;
  std::size_t l3 = std::size_t{16} << 20;
};

Caches detect_caches(const std::string& root = {});

/// The tightest quota of the process's cgroup and its ancestors (v1 or v2) in CPUs, rounded up.
std::optional<std::size_t> cgroup_cpu_limit(const std::string& root = {});

/// CPUs in the process's affinity mask, or its quota if that is less. At least 1.
std::size_t usable_cpus();

/// Lets the calling thread run wherever the process's main thread may, whoever started it.
void adopt_process_affinity();

}  // namespace pitchwise::cpu
