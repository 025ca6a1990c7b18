#include "cpu/threads.hpp"

#include <gtest/gtest.h>

#include <atomic>
#include <latch>
#include <vector>

namespace pitchwise::cpu {
namespace {

TEST(Threads, EachTaskRunsOnce) {
  for (std::size_t round = 0; round < 2000; ++round) {
    std::vector<int> runs(round % 41);
    run_tasks(runs.size(), 1 + (round % 5), [&](std::size_t task) { ++runs[task]; });
    ASSERT_EQ(runs, std::vector(runs.size(), 1));
  }
}

TEST(Threads, TasksRunAtTheSameTimeEvenAfterTheWorkersSlept) {
  for (int round = 0; round < 3; ++round) {
    std::latch all_started(4);
    std::atomic<int> finished = 0;
    run_tasks(4, 4, [&](std::size_t) {
      all_started.arrive_and_wait();
      ++finished;
    });
    EXPECT_EQ(finished, 4);
    usleep(5000);
  }
}

}  // namespace
}  // namespace pitchwise::cpu
