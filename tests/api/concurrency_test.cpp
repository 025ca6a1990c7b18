#include <gtest/gtest.h>
#include <sched.h>
#include <sys/wait.h>

#include <atomic>
#include <filesystem>
#include <numeric>
#include <pitchwise/pitchwise.hpp>
#include <thread>

#include "support/refusal.hpp"
#include "support/sanitizers.hpp"

namespace pitchwise::testing {
namespace {

// Large enough for the workers to be called on any machine.
class Reversal {
 public:
  Reversal() : from_(info().l2_bytes), to_(from_.size()) {}

  [[nodiscard]] Copy ends() {
    return {View{from_.data(), {from_.size()}}.flip(0), View{to_.data(), {to_.size()}}};
  }

  // With no plan, by a plain call.
  bool works(unsigned first, const Plan* plan = nullptr) {
    std::iota(from_.begin(), from_.end(), first);
    plan != nullptr ? copy(*plan, {&from_.back(), to_.data()}) : copy(ends());
    return std::equal(from_.rbegin(), from_.rend(), to_.begin());
  }

 private:
  std::vector<unsigned> from_;
  std::vector<unsigned> to_;
};

class Concurrency : public ::testing::Test {
 protected:
  void SetUp() override { set_thread_count(3); }
  void TearDown() override {
    unsetenv("PITCHWISE_THREADS");
    set_thread_count(0);
  }

  template <class Check>
  static bool holds_in_a_child(const Check& check) {
    const pid_t child = fork();
    if (child == 0) {
      alarm(60);
      _exit(check() ? 0 : 1);
    }
    int status = -1;
    return waitpid(child, &status, 0) == child && status == 0;
  }
};

TEST_F(Concurrency, ManyCallersShareThePoolAndOnePlan) {
  const Plan plan(Reversal().ends());
  std::atomic<int> wrong = 0;
  std::vector<std::thread> callers;
  callers.reserve(6);
  for (unsigned caller = 0; caller < 6; ++caller) {
    callers.emplace_back([&, caller] {
      Reversal job;
      for (unsigned round = 0; round < 10; ++round) {
        if (caller == 0) set_thread_count(1 + (round % 4));
        if (!job.works(caller + round, round % 2 == 0 ? &plan : nullptr)) ++wrong;
      }
    });
  }
  for (std::thread& caller : callers) caller.join();
  EXPECT_EQ(wrong, 0);
}

// One caller's loads take in the bytes that the other writes; that must be no race.
TEST_F(Concurrency, OneChannelIsReadWhileAnotherIsWritten) {
  constexpr std::size_t pixels = 100'000;
  std::vector<char> image(pixels * 3, 'a');
  std::vector<char> plane(pixels);
  const View channels{image.data(), {pixels, 3}};
  std::thread writer([&] { fill(channels.slice({}, {1, 2}), 'b'); });
  copy({.from = channels.slice({}, {0, 1}), .to = {plane.data(), {pixels, 1}}});
  copy({.from = channels.slice({}, {2, 3}).flip(0), .to = {plane.data(), {pixels, 1}}});
  writer.join();
  EXPECT_EQ(plane, std::vector(pixels, 'a'));
}

#ifndef SANITIZED  // the sanitizers do not support new threads after a threaded fork
TEST_F(Concurrency, AChildForkedDuringACopyGetsWorkersOfItsOwn) {
  std::atomic<bool> stop = false;
  std::thread busy([&] {
    Reversal job;
    while (!stop) copy(job.ends());
  });
  for (unsigned round = 0; round < 10; ++round) {
    EXPECT_TRUE(holds_in_a_child([&] {
      using Tasks = std::filesystem::directory_iterator;
      return Reversal().works(round) && std::distance(Tasks("/proc/self/task"), Tasks()) == 3;
    }));
  }
  stop = true;
  busy.join();
}
#endif

TEST_F(Concurrency, TheDefaultCountFollowsTheAffinityMask) {
  unsetenv("PITCHWISE_THREADS");
  set_thread_count(0);
  EXPECT_GE(thread_count(), 1U);
  EXPECT_TRUE(holds_in_a_child([] {
    cpu_set_t one{};
    CPU_SET(static_cast<std::size_t>(sched_getcpu()), &one);
    return sched_setaffinity(0, sizeof(one), &one) == 0 && thread_count() == 1;
  }));
}

TEST_F(Concurrency, TheCountCanBeSet) {
  setenv("PITCHWISE_THREADS", "7", 1);
  EXPECT_EQ(thread_count(), 3U);
  set_thread_count(0);
  EXPECT_EQ(info().threads, 7U);
  EXPECT_TRUE(refuses([] { set_thread_count(1025); }, ErrorCode::invalid_value, "limit of 1024"));
  setenv("PITCHWISE_THREADS", "{many}", 1);
  set_thread_count(0);
  EXPECT_TRUE(refuses(thread_count, ErrorCode::invalid_value, "PITCHWISE_THREADS is \"{many}\""));
}

}  // namespace
}  // namespace pitchwise::testing
