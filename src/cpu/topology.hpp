// What Linux says about the caches, the processors, and this process's share of them.
// `root` is put before every path, so that tests can supply their own files.
#pragma once

#include <cstddef>
#include <optional>
#include <string>
#include <vector>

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

/// By their numbers. A CPU is a hardware thread.
using Cpus = std::vector<std::size_t>;

/// Those in the process's affinity mask.
Cpus allowed_cpus();

/// How many cores these CPUs lie on. At least 1.
std::size_t count_cores(const Cpus& cpus, const std::string& root = {});

struct NumaNode {
  std::size_t number;
  Cpus cpus;
};

/// These CPUs by their nodes, leaving out nodes that have none of them.
std::vector<NumaNode> detect_nodes(const Cpus& cpus, const std::string& root = {});

/// The node whose memory holds this address, if the system tells.
std::optional<std::size_t> node_of(const void* address);
/// The node that this thread runs on now.
std::size_t current_node();

/// Lets the calling thread run wherever the process's main thread may, whoever started it.
void adopt_process_affinity();
/// Keeps the calling thread to those of these CPUs that the process may use, if there are any.
void bind_thread(const Cpus& cpus);

}  // namespace pitchwise::cpu
