#include "cpu/topology.hpp"

#include <linux/mempolicy.h>
#include <sched.h>
#include <sys/syscall.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <fstream>
#include <set>
#include <sstream>
#include <string_view>

#include "base/checked.hpp"
#include "base/settings.hpp"

namespace pitchwise::cpu {
namespace {

// The first two words of a file; empty where there are none.
std::array<std::string, 2> read_words(const std::string& path) {
  std::array<std::string, 2> words;
  std::ifstream(path) >> words[0] >> words[1];
  return words;
}

// A file such as "0-3,8".
std::vector<std::size_t> read_list(const std::string& path) {
  std::vector<std::size_t> numbers;
  std::istringstream list(read_words(path)[0]);
  for (std::string range; std::getline(list, range, ',');) {
    const auto first = base::parse_count(range.substr(0, range.find('-')));
    const auto last = base::parse_count(range.substr(range.find('-') + 1));
    if (!first || !last) return {};
    for (std::size_t number = *first; number <= *last; ++number) numbers.push_back(number);
  }
  return numbers;
}

std::optional<std::size_t> quota_of(const std::string& group, bool unified) {
  auto words = read_words(group + (unified ? "/cpu.max" : "/cpu.cfs_quota_us"));
  if (!unified) words[1] = read_words(group + "/cpu.cfs_period_us")[0];
  // No limit is written "max" or "-1", neither of which is a count.
  const auto quota = base::parse_count(words[0]);
  const auto period = base::parse_count(words[1]);
  if (!quota || !period || *period == 0) return std::nullopt;
  return base::ceil_div(*quota, *period);
}

// Room for the 8192 CPUs that Linux can be built for; one cpu_set_t holds 1024.
using CpuMask = std::array<cpu_set_t, 8>;

std::optional<CpuMask> process_affinity() {
  CpuMask mask{};
  if (sched_getaffinity(getpid(), sizeof(mask), mask.data()) != 0) return std::nullopt;
  return mask;
}

}  // namespace

Caches detect_caches(const std::string& root) {
  // sysconf() is no substitute: on AMD it reports the L3 of all dies together.
  std::array<std::size_t, 4> by_level{};
  for (int index = 0;; ++index) {
    const std::string folder =
        root + "/sys/devices/system/cpu/cpu0/cache/index" + std::to_string(index);
    const auto level = base::parse_count(read_words(folder + "/level")[0]);
    if (!level) break;
    const std::string size = read_words(folder + "/size")[0];
    if (*level >= by_level.size() || !size.ends_with('K') ||
        read_words(folder + "/type")[0] == "Instruction") {
      continue;
    }
    by_level[*level] = base::parse_count(size.substr(0, size.size() - 1)).value_or(0) << 10;
  }
  if (by_level[1] == 0 || by_level[2] == 0) return {};
  return {.l1 = by_level[1], .l2 = by_level[2], .l3 = std::max(by_level[2], by_level[3])};
}

std::optional<std::size_t> cgroup_cpu_limit(const std::string& root) {
  std::optional<std::size_t> limit;
  std::ifstream memberships(root + "/proc/self/cgroup");
  for (std::string line; std::getline(memberships, line);) {
    // Each line is "id:controllers:path", with no controllers in v2.
    const std::size_t first = line.find(':');
    const std::size_t second = line.find(':', first + 1);
    if (second == std::string::npos) continue;
    const std::string controllers = line.substr(first + 1, second - first - 1);
    const bool unified = controllers.empty();
    if (!unified && ("," + controllers + ",").find(",cpu,") == std::string::npos) continue;

    // A container may see only the end of its path, mounted as the root; the walk up finds that.
    const std::string mount = root + (unified ? "/sys/fs/cgroup" : "/sys/fs/cgroup/cpu");
    for (std::string path = line.substr(second + 1);; path.resize(path.rfind('/'))) {
      const auto quota = quota_of(mount + path, unified);
      if (quota && (!limit || *quota < *limit)) limit = quota;
      if (path.find('/') == std::string::npos) break;
    }
  }
  return limit;
}

Cpus allowed_cpus() {
  const CpuMask mask = process_affinity().value_or(CpuMask{});
  Cpus cpus;
  for (std::size_t cpu = 0; cpu < 8 * sizeof(mask); ++cpu) {
    if (CPU_ISSET_S(cpu, sizeof(mask), mask.data())) cpus.push_back(cpu);
  }
  return cpus;
}

std::size_t count_cores(const Cpus& cpus, const std::string& root) {
  std::set<std::size_t> first_threads;
  for (const std::size_t cpu : cpus) {
    const Cpus siblings = read_list(root + "/sys/devices/system/cpu/cpu" + std::to_string(cpu) +
                                    "/topology/thread_siblings_list");
    first_threads.insert(siblings.empty() ? cpu : siblings.front());
  }
  return std::max<std::size_t>(1, first_threads.size());
}

std::vector<NumaNode> detect_nodes(const Cpus& cpus, const std::string& root) {
  const std::string folder = root + "/sys/devices/system/node/";
  std::vector<NumaNode> nodes;
  for (const std::size_t number : read_list(folder + "online")) {
    NumaNode node{number, {}};
    std::ranges::set_intersection(read_list(folder + "node" + std::to_string(number) + "/cpulist"),
                                  cpus, std::back_inserter(node.cpus));
    if (!node.cpus.empty()) nodes.push_back(std::move(node));
  }
  return nodes;
}

std::optional<std::size_t> node_of(const void* address) {
  int node = 0;
  if (syscall(SYS_get_mempolicy, &node, nullptr, 0, address, MPOL_F_NODE | MPOL_F_ADDR) != 0)
    return std::nullopt;
  return node;
}

std::size_t current_node() {
  unsigned node = 0;
  syscall(SYS_getcpu, nullptr, &node, nullptr);
  return node;
}

std::size_t usable_cpus() {
  const std::size_t allowed = allowed_cpus().size();
  return std::max<std::size_t>(1, std::min(allowed, cgroup_cpu_limit().value_or(allowed)));
}

void adopt_process_affinity() {
  if (const auto mask = process_affinity()) sched_setaffinity(0, sizeof(*mask), mask->data());
}

void bind_thread(const Cpus& cpus) {
  const Cpus allowed = allowed_cpus();
  CpuMask mask{};
  for (const std::size_t cpu : cpus) {
    if (std::ranges::binary_search(allowed, cpu)) CPU_SET_S(cpu, sizeof(mask), mask.data());
  }
  sched_setaffinity(0, sizeof(mask), mask.data());  // refuses an empty mask
}

}  // namespace pitchwise::cpu
