#include "cpu/pool.hpp"

#include <gtest/gtest.h>

#include <latch>
#include <numeric>
#include <set>
#include <thread>

#include "cpu/saturation.hpp"

namespace pitchwise::cpu {
namespace {

std::vector<NumaNode> nodes_of(std::initializer_list<std::size_t> numbers, std::size_t cpus_each) {
  std::vector<NumaNode> nodes;
  for (const std::size_t number : numbers) {
    Cpus cpus(cpus_each);
    std::iota(cpus.begin(), cpus.end(), nodes.size() * cpus_each);
    nodes.push_back({number, cpus});
  }
  return nodes;
}

// Its workers keep it alive.
Pool& large_pool() {
  static Pool& pool = *new Pool(nodes_of({0, 1, 2, 3}, 16));
  return pool;
}

TEST(Pool, AllOf64ThreadsWorkAtOnce) {
  for (int round = 0; round < 3; ++round) {
    std::latch all_started(64);
    std::array<std::thread::id, 64> threads;
    large_pool().run(&round, 64, 64, [&](std::size_t task) {
      threads[task] = std::this_thread::get_id();
      all_started.arrive_and_wait();
    });
    EXPECT_EQ(std::set(threads.begin(), threads.end()).size(), 64U);
  }
}

TEST(Pool, CallersAtOnceRunEachTaskOnce) {
  std::array<std::jthread, 5> callers;
  for (std::size_t caller = 0; caller < callers.size(); ++caller) {
    callers[caller] = std::jthread([caller] {
      for (std::size_t round = 0; round < 60; ++round) {
        std::vector<int> runs(round * 5);
        large_pool().run(nullptr, runs.size(), 2 + ((round * (caller + 1)) % 70),
                         [&](std::size_t task) { ++runs[task]; });
        ASSERT_EQ(runs, std::vector(runs.size(), 1));
      }
    });
  }
}

TEST(Pool, AJobGetsItsShareWhileAnotherHoldsEveryWorker) {
  std::latch holding(8);
  std::latch released(1);
  const std::jthread holder([&] {
    large_pool().run(nullptr, 8, 8, [&](std::size_t) {
      holding.count_down();
      released.wait();
    });
  });
  holding.wait();
  std::latch together(4);
  std::array<std::thread::id, 40> threads;
  std::atomic<int> started = 0;
  large_pool().run(nullptr, threads.size(), 8, [&](std::size_t task) {
    threads[task] = std::this_thread::get_id();
    if (started++ < 4) together.arrive_and_wait();
  });
  released.count_down();
  const std::size_t share = std::clamp<std::size_t>(thread_count() / 2, 4, 8);
  EXPECT_GE(std::set(threads.begin(), threads.end()).size(), 4U);
  EXPECT_LE(std::set(threads.begin(), threads.end()).size(), share);
}

TEST(Placement, TheHomeNodeComesFirstAndTheCallerKeepsACpu) {
  const Placement placement(nodes_of({0, 2, 5}, 4));
  const auto helpers = [&](std::size_t home, std::size_t callers) {
    std::string nodes;
    std::set<std::size_t> workers;
    for (std::size_t rank = 0; rank < 13; ++rank) {
      const std::size_t worker = placement.worker_for(rank, home, callers);
      EXPECT_TRUE(workers.insert(worker).second);
      nodes += std::to_string(placement.node_of_worker(worker).number);
    }
    return nodes;
  };
  EXPECT_EQ(helpers(0, 0), "0002222555500");
  EXPECT_EQ(helpers(5, 2), "5555000022200");
  EXPECT_EQ(helpers(2, 5), "2222555000000");
  EXPECT_EQ(helpers(7, 2), "2225555000000");
}

TEST(Saturation, SettlesOnTheFewestThreadsThatReachTheMachinesRate) {
  for (const auto& [limit, enough] :
       {std::pair{150.0, 16U}, {30.0, 4U}, {330.0, 32U}, {1000.0, 64U}}) {
    Saturation saturation;
    std::size_t threads = 0;
    for (int call = 0; call < 30; ++call) {
      threads = saturation.threads_for(64);
      // The first meets new pages.
      saturation.record(threads,
                        std::min(10.0 * static_cast<double>(threads), limit) / (call < 1 ? 5 : 1));
    }
    EXPECT_EQ(threads, enough) << limit;
  }
}

}  // namespace
}  // namespace pitchwise::cpu
