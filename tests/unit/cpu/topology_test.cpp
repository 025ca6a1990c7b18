#include "cpu/topology.hpp"

#include <gtest/gtest.h>
#include <unistd.h>

#include <filesystem>
#include <fstream>

namespace pitchwise::cpu {
namespace {

class Topology : public ::testing::Test {
 protected:
  void TearDown() override { std::filesystem::remove_all(root); }

  void write(const std::string& path, const std::string& text) const {
    std::filesystem::create_directories(std::filesystem::path(root + path).parent_path());
    std::ofstream(root + path) << text << '\n';
  }

  void add_cache(const std::string& level, const std::string& type, const std::string& size) {
    const std::string folder =
        "/sys/devices/system/cpu/cpu0/cache/index" + std::to_string(caches++);
    write(folder + "/level", level);
    write(folder + "/type", type);
    write(folder + "/size", size);
  }

  std::string root = ::testing::TempDir() + "pitchwise-topology-" + std::to_string(getpid());
  int caches = 0;
};

TEST_F(Topology, ReadsDataCachesAndFallsBackWithoutThem) {
  EXPECT_EQ(detect_caches(root).l2, Caches{}.l2);
  add_cache("1", "Data", "48K");
  add_cache("1", "Instruction", "32K");
  add_cache("2", "Unified", "2048K");
  EXPECT_EQ(detect_caches(root).l1, 48U << 10);
  EXPECT_EQ(detect_caches(root).l3, 2U << 20);
  add_cache("3", "Unified", "107520K");
  EXPECT_EQ(detect_caches(root).l3, 105U << 20);
}

TEST_F(Topology, HardwareThreadsOfOneCoreCountOnce) {
  EXPECT_EQ(count_cores({0, 1, 4}, root), 3U);
  for (const char* cpu : {"0", "4"})
    write(std::string("/sys/devices/system/cpu/cpu") + cpu + "/topology/thread_siblings_list",
          "0,4");
  for (const char* cpu : {"2", "3"})
    write(std::string("/sys/devices/system/cpu/cpu") + cpu + "/topology/thread_siblings_list",
          "2-3");
  EXPECT_EQ(count_cores({0, 1, 2, 3, 4}, root), 3U);
  EXPECT_EQ(count_cores({3, 4}, root), 2U);
}

TEST_F(Topology, NodesHoldOnlyTheCpusThatMayBeUsed) {
  EXPECT_TRUE(detect_nodes({0, 1}, root).empty());
  write("/sys/devices/system/node/online", "0-1,4,6");
  write("/sys/devices/system/node/node0/cpulist", "0-3,16-19");
  write("/sys/devices/system/node/node1/cpulist", "4-7");
  write("/sys/devices/system/node/node4/cpulist", "8-11");
  write("/sys/devices/system/node/node6/cpulist", "");
  const std::vector<NumaNode> nodes = detect_nodes({2, 3, 9, 17}, root);
  ASSERT_EQ(nodes.size(), 2U);
  EXPECT_EQ(nodes[0].cpus, (Cpus{2, 3, 17}));
  EXPECT_EQ(nodes[1].number, 4U);
  EXPECT_EQ(nodes[1].cpus, Cpus{9});
}

TEST_F(Topology, TheTightestQuotaOfAnyAncestorCounts) {
  EXPECT_EQ(cgroup_cpu_limit(root), std::nullopt);
  write("/proc/self/cgroup", "0::/pods/one");
  write("/sys/fs/cgroup/pods/one/cpu.max", "max 100000");
  EXPECT_EQ(cgroup_cpu_limit(root), std::nullopt);
  write("/sys/fs/cgroup/cpu.max", "800000 100000");
  EXPECT_EQ(cgroup_cpu_limit(root), 8U);
  write("/sys/fs/cgroup/pods/cpu.max", "250000 100000");
  EXPECT_EQ(cgroup_cpu_limit(root), 3U);
}

TEST_F(Topology, Version1InAContainerThatSeesOnlyItsOwnGroup) {
  write("/proc/self/cgroup", "5:cpuset:/other\n4:cpu,cpuacct:/docker/abc\n0::/");
  write("/sys/fs/cgroup/cpu/cpu.cfs_period_us", "100000");
  write("/sys/fs/cgroup/cpu/cpu.cfs_quota_us", "-1");
  EXPECT_EQ(cgroup_cpu_limit(root), std::nullopt);
  write("/sys/fs/cgroup/cpu/cpu.cfs_quota_us", "50000");
  EXPECT_EQ(cgroup_cpu_limit(root), 1U);
}

}  // namespace
}  // namespace pitchwise::cpu
