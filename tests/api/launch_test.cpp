// Modules and launches, as a user sees them. tests/kernels checks what kernels compute.
#include <gmock/gmock.h>

#include <atomic>
#include <pitchwise/pitchwise.hpp>
#include <thread>

#include "driver/sample_ptx.hpp"
#include "support/refusal.hpp"

namespace pitchwise::testing {
namespace {

using Words = std::array<std::uint32_t, 7>;

std::uint32_t now(std::uint32_t& word) { return std::atomic_ref(word).load(); }

// With no call of the library. The test's time limit ends a wait in vain.
void await_word(std::uint32_t& word, std::uint32_t least) {
  while (now(word) < least) std::this_thread::sleep_for(std::chrono::microseconds(200));
}

class Launches : public ::testing::Test {
 protected:
  void hold() { stream.wait_until(&gate, Until::equal, 1); }
  void open() { std::atomic_ref(gate).store(1); }

  Device device = Device::open("cpu");
  Stream stream = device.stream();
  Module module = device.load(sample_ptx);
  Kernel add = module.kernel("add");
  Kernel meet = module.kernel("meet");
  std::uint32_t gate = 0;
  std::uint32_t word = 0;
};

TEST_F(Launches, HaveTheirShapeAndTakeTheirTurn) {
  struct VendorsDim3 {
    std::uint32_t x, y, z;
  };
  Words words{};
  hold();
  stream.launch(module.kernel("shape"), {VendorsDim3{2, 3, 4}, {5, 6, 7}, 100'000}, 10U,
                words.data());
  std::this_thread::sleep_for(std::chrono::milliseconds(5));
  EXPECT_EQ(now(words[0]), 0U);
  open();
  stream.wait();
  EXPECT_EQ(words, (Words{12, 13, 14, 15, 16, 17, 100'010}));
}

TEST_F(Launches, AreCheckedAtOnce) {
  const auto refused = [&](const char* kernel, const LaunchOptions& options, const char* words) {
    return refuses([&] { stream.launch(module.kernel(kernel), options); }, ErrorCode::invalid_value,
                   words);
  };
  EXPECT_TRUE(refused("step", {.grid = {1, 0}}, "Stream::launch: the grid (1 x 0 x 1) is not"));
  EXPECT_TRUE(refused("step", {.grid = {1, 1, 65536}}, "to 2147483647 x 65535 x 65535"));
  EXPECT_TRUE(refused("step", {.block = {1, 1, 65}}, "the block (1 x 1 x 65) is not"));
  EXPECT_TRUE(refused("step", {.block = {33, 32}}, "has 1056 threads, and step allows 1024"));
  EXPECT_TRUE(refused("small", {.block = 65}, "small allows 64"));
  EXPECT_TRUE(refused("exact", {.block = {4, 8}}, "exact requires 8 x 4 x 1"));
  EXPECT_TRUE(refused("small", {.shared_bytes = 165'913}, "the 1000 of small are more than"));
  EXPECT_TRUE(refused("add", {}, "add has 2 parameters, and there are 0 arguments"));
  EXPECT_TRUE(refused("absent", {}, "Module::kernel: the module has no kernel \"absent\""));
  EXPECT_TRUE(refuses([&] { stream.launch(add, {}, &word, 1.0); }, ErrorCode::invalid_value,
                      "argument 1 has 8 bytes, and that parameter of add has 4"));
  EXPECT_TRUE(refuses([&] { Device::open("cpu:1").stream().launch(add, {}, &word, 1); },
                      ErrorCode::invalid_value, "of device 0, and this is another, of device 1"));
  stream.launch(module.kernel("small"), {.block = 64, .shared_bytes = 165'912});
  stream.wait();
  EXPECT_EQ(word, 0U);
}

TEST_F(Launches, NeedPtx) {
  EXPECT_TRUE(refuses([&] { return device.load(malformed_ptx); }, ErrorCode::invalid_module,
                      "Device::load: line 5, column 3"));
  EXPECT_TRUE(
      refuses([&] { return device.load("\177ELF\2\1\1"); }, ErrorCode::invalid_module, "PTX"));
}

TEST_F(Launches, VariablesAreBuffers) {
  const Buffer steps = module.global("steps");
  const std::array<std::uint32_t, 3> values{0, 100, 0};
  stream.copy({.from = {values.data(), {2}}, .to = {steps.as<std::uint32_t>(), {2}}});
  stream.launch(module.kernel("step"), {.block = 3});
  stream.wait();
  EXPECT_EQ(*module.global("total").as<int>(), 340);
  EXPECT_EQ(*device.load(sample_ptx).global("total").as<int>(), 40) << "each module has its own";
  EXPECT_TRUE(refuses([&] { stream.fill({steps.as<int>(), {3}}, 0); }, ErrorCode::out_of_bounds,
                      "\"steps\""));
  EXPECT_TRUE(
      refuses([&] { stream.free(steps); }, ErrorCode::invalid_value, "variable of a module"));
  const Buffer both = device.load(managed_ptx).global("both");
  EXPECT_EQ(buffer_at(both.data()).value_or(BufferInfo{}).memory, Memory::managed);
}

TEST_F(Launches, OutliveTheirModule) {
  const std::size_t free = device.memory_free();
  hold();
  stream.launch(device.load(sample_ptx).kernel("step"), {});
  stream.launch(device.load(sample_ptx).kernel("add"), {}, &word, 9);
  EXPECT_EQ(device.memory_free(), free);
  const Module next = device.load(sample_ptx);
  open();
  stream.wait();
  EXPECT_EQ(word, 9U);
  EXPECT_EQ(*next.global("total").as<int>(), 40);
}

TEST_F(Launches, KeepFreedMemoryFromBeingReused) {
  const auto check = [&](const std::function<void(int* target)>& launch) {
    gate = 0;
    hold();
    launch(device.allocate<int>({1}).as<int>());
    const Buffer next = device.allocate<int>({1});
    *next.as<int>() = 0;
    open();
    stream.wait();
    return *next.as<int>();
  };
  EXPECT_EQ(check([&](int* target) { stream.launch(add, {}, target, 1); }), 0);
  EXPECT_EQ(check([&](int* target) {
              Graph graph(device);
              graph.add([&](const Stream& node) { node.launch(add, {}, target, 1); });
              stream.launch(graph);
            }),
            0);
}

TEST_F(Launches, EndBeforePinnedMemoryIsHandedBack) {
  {
    const Buffer pinned = device.pin({&word, {1}});
    stream.launch(add, {.grid = 4, .block = 8}, &word, 1);
  }
  EXPECT_EQ(now(word), 32U);
}

TEST_F(Launches, CanBeCaptured) {
  const Graph graph = stream.capture([&] { stream.launch(add, {.block = 2}, &word, 5); });
  for (int i = 0; i < 3; ++i) stream.launch(graph);
  stream.wait();
  EXPECT_EQ(word, 30U);
}

TEST_F(Launches, AFaultIsThrownOnce) {
  stream.launch(module.kernel("fail"), {.block = 8});
  stream.launch(add, {}, &word, 1);
  EXPECT_TRUE(refuses([&] { stream.wait(); }, ErrorCode::kernel_fault, "fail"));
  stream.wait();
  EXPECT_EQ(word, 1U);
}

TEST_F(Launches, PollingKernelsAllRunAndHoldUpNoOtherStream) {
  constexpr std::uint32_t kernels = 12;  // more than there are workers
  for (std::uint32_t i = 0; i < kernels; ++i) device.stream().launch(meet, {}, &word, kernels + 1);
  await_word(word, kernels);
  stream.write(&word, 1, Update::add);
  await_word(word, kernels + 1);
  device.wait();
}

TEST_F(Launches, AHostIsNotHeldBackByAKernelThatPollsForIt) {
  stream.launch(meet, {}, &word, 2);
  for (int i = 0; i < 20'000; ++i) stream.fence();
  EXPECT_FALSE(stream.idle());
  ++std::atomic_ref(word);
  stream.wait();
}

TEST(LaunchesAtExit, DoNotKeepTheProcess) {
  GTEST_FLAG_SET(death_test_style, "threadsafe");
  const auto run = [] {
    static std::uint32_t word = 0;
    const Device device = Device::open("cpu");
    const Module module = device.load(sample_ptx);
    device.stream().launch(module.kernel("meet"), {}, &word, 100);
    device.stream().launch(module.kernel("endless"), {}, &word);
    await_word(word, 2);
    std::exit(7);
  };
  EXPECT_EXIT(run(), ::testing::ExitedWithCode(7), "");
}

}  // namespace
}  // namespace pitchwise::testing
