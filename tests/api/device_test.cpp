// The device API, as a user sees it.
#include <gmock/gmock.h>
#include <sys/wait.h>

#include <atomic>
#include <numeric>
#include <pitchwise/pitchwise.hpp>
#include <thread>

#include "support/refusal.hpp"
#include "support/sanitizers.hpp"

namespace pitchwise::testing {
namespace {

using Numbers = std::vector<int>;

// Before any test, since they are read once.
[[gnu::constructor]] void choose_devices() {
  setenv("PITCHWISE_DEVICES", "2", 1);
  setenv("PITCHWISE_DEVICE_MEMORY", "64M", 1);
}

class Devices : public ::testing::Test {
 protected:
  void hold(const Stream& held) { held.wait_until(&gate, Until::equal, 1); }
  void open() { std::atomic_ref(gate).store(1); }

  [[nodiscard]] Numbers read(const View& view) const {
    Numbers numbers(
        std::reduce(view.shape().begin(), view.shape().end(), std::size_t{1}, std::multiplies()));
    stream.copy({.from = view, .to = {numbers.data(), view.shape()}});
    stream.wait();
    return numbers;
  }

  Device device = Device::open("cpu");
  Stream stream = device.stream();
  std::uint32_t gate = 0;
};

TEST_F(Devices, AreFoundByName) {
  EXPECT_EQ(info().devices, (std::vector<std::string>{"cpu", "cpu:1"}));
  EXPECT_EQ(Device::open("cpu:0").name(), "cpu");
  EXPECT_TRUE(
      refuses([] { return Device::open("cpu:2"); }, ErrorCode::invalid_value, "only cpu, cpu:1"));
}

TEST_F(Devices, BuffersAreCountedAndKnown) {
  {
    const Buffer frame = device.allocate<int>({3, 200}, {.pitched = true, .label = "frame"});
    EXPECT_EQ(frame.strides(), Strides(1024, 4));
    EXPECT_EQ(device.memory_free(), device.memory_size() - 3072);
    const BufferInfo found = buffer_at(frame.slice({2, 3}).data()).value_or(BufferInfo{});
    EXPECT_EQ(std::tuple(found.label, found.start, found.size),
              std::tuple("frame", frame.data(), 3072U));
    EXPECT_TRUE(refuses([&] { return device.allocate<char>({64 << 20}); }, ErrorCode::out_of_memory,
                        "67108864 bytes are wanted"));
  }
  EXPECT_EQ(device.memory_free(), device.memory_size());
  EXPECT_FALSE(buffer_at(&gate));
  EXPECT_EQ(device.allocate<int>({0, 5}).data(), nullptr);
}

TEST_F(Devices, CopyToEachOtherInTheOrderOfEvents) {
  const Device other = Device::open("cpu:1");
  const Stream second = other.stream();
  const Buffer here = device.allocate<int>({2, 2});
  const Buffer there = other.allocate<int>({2, 2}, {.memory = Memory::managed});
  const Event start = stream.mark();
  hold(stream);
  stream.fill(here, 1);
  stream.fill(here.slice({0, 1}), 2);
  second.after(stream.mark());
  second.copy({.from = here.permute({1, 0}), .to = there});
  const Event end = second.mark();
  std::this_thread::sleep_for(std::chrono::milliseconds(5));
  EXPECT_FALSE(end.reached() || second.idle());
  open();
  EXPECT_GE(end.since(start), std::chrono::milliseconds(5));
  EXPECT_EQ(Numbers(there.as<int>(), there.as<int>() + 4), (Numbers{2, 1, 2, 1}));
}

TEST_F(Devices, AViewMustStayInItsBuffer) {
  const Buffer frame = device.allocate<int>({4, 10}, {.label = "frame"});
  const View taller{frame.as<int>(), {5, 8}, {40, 4}};
  EXPECT_TRUE(refuses(
      [&] { stream.fill(taller, 0); }, ErrorCode::out_of_bounds,
      "Stream::fill: row 4 of the destination ends 32 bytes past \"frame\" (160 bytes, pitch 40)"));
  Numbers source(40);
  Batch batch;
  batch.add({.from = {source.data(), {1}}, .to = {source.data() + 1, {1}}});
  batch.add({.from = {source.data(), {5, 8}}, .to = taller});
  EXPECT_TRUE(refuses([&] { stream.copy(batch); }, ErrorCode::out_of_bounds, "\"frame\"", 1));
  const View dangling = device.allocate<int>({4});  // NOLINT(*-slicing): the mistake under test
  EXPECT_TRUE(refuses([&] { stream.fill(dangling, 0); }, ErrorCode::out_of_bounds, "was freed"));
}

TEST_F(Devices, JoinedEntriesMayLieInDifferentBuffers) {
  const Buffer records = device.allocate<int>({4096, 4});
  const std::array fields{device.allocate<int>({4096, 1}), device.allocate<int>({4096, 1})};
  Batch batch;
  for (const int field : {0, 1}) {
    stream.fill(records.slice({}, {field, field + 1}), field + 5);
    batch.add({.from = records.slice({}, {field, field + 1}),
               .to = fields[static_cast<std::size_t>(field)]});
  }
  stream.copy(batch);
  EXPECT_EQ(read(fields[0]), Numbers(4096, 5));
  EXPECT_EQ(read(fields[1]), Numbers(4096, 6));
}

TEST_F(Devices, QueuedWorkKeepsDroppedBuffers) {
  Numbers source{1, 2, 3};
  Numbers result(3);
  hold(stream);
  {
    const Buffer passing = device.allocate<int>({3});
    stream.copy({.from = {source.data(), {3}}, .to = passing}, SourceAccess::during_call);
    stream.copy({.from = passing, .to = {result.data(), {3}}});
  }
  source = {7, 8, 9};
  open();
  device.wait();
  EXPECT_EQ(result, (Numbers{1, 2, 3}));
}

TEST_F(Devices, DescriptorsNameDeviceMemoryAndArrays) {
  using namespace vendor::cuda;
  const Buffer image = device.allocate<int>({2, 3}, {.memory = Memory::array});
  const Buffer column = device.allocate<int>({2});
  const Numbers pixels{1, 2, 3, 4, 5, 6};
  stream.copy({.from = {pixels.data(), {2, 3}}, .to = image});
  CUDA_MEMCPY2D cut{};
  cut.srcMemoryType = CU_MEMORYTYPE_ARRAY;
  cut.srcArray = image.array<CUarray>();
  cut.srcXInBytes = cut.WidthInBytes = cut.dstPitch = 4;
  cut.dstMemoryType = CU_MEMORYTYPE_DEVICE;
  cut.dstDevice = reinterpret_cast<CUdeviceptr>(column.data());
  cut.Height = 2;
  stream.copy(cut);
  EXPECT_EQ(read(column), (Numbers{2, 5}));
  EXPECT_TRUE(refuses([&] { return column.array<CUarray>(); }, ErrorCode::invalid_value,
                      "not a Memory::array"));
}

TEST_F(Devices, AStreamReusesWhatItFreed) {
  hold(stream);
  const Buffer first = stream.allocate<int>({1000});
  stream.free(first);
  EXPECT_TRUE(refuses([&] { stream.free(first); }, ErrorCode::invalid_value, "freed already"));
  EXPECT_NE(device.stream().allocate<int>({1000}).data(), first.data());
  EXPECT_EQ(stream.allocate<int>({1000}).data(), first.data());
  open();
  stream.wait();
}

TEST_F(Devices, APoolKeepsUpToItsThresholdAndGivesUpToItsSize) {
  const Pool pool = device.pool({.release_threshold = 4000, .max_size = 10'000});
  const auto figures = [&] {
    return std::tuple(pool.used(), pool.reserved(), device.memory_size() - device.memory_free());
  };
  const std::array buffers{stream.allocate<int>(pool, {1000}), stream.allocate<int>(pool, {1000})};
  EXPECT_EQ(figures(), std::tuple(8000U, 8000U, 8000U));
  EXPECT_TRUE(refuses([&] { return stream.allocate<int>(pool, {1000}); }, ErrorCode::out_of_memory,
                      "the pool has reserved 8000 of its 10000"));
  hold(stream);
  for (const Buffer& buffer : buffers) stream.free(buffer);
  pool.trim();
  EXPECT_EQ(figures(), std::tuple(0U, 8000U, 8000U)) << "the frees have not been reached";
  open();
  stream.wait();
  EXPECT_EQ(figures(), std::tuple(0U, 4000U, 4000U));
  pool.trim();
  EXPECT_EQ(figures(), std::tuple(0U, 0U, 0U));
}

TEST_F(Devices, ABufferOutlivesItsPool) {
  const Buffer buffer = stream.allocate<int>(device.pool({.release_threshold = 4000}), {3});
  stream.fill(buffer, 6);
  EXPECT_EQ(read(buffer), Numbers(3, 6));
  stream.free(buffer);
  EXPECT_EQ(device.memory_free(), device.memory_size());
}

// The device is given far more to do than the host, which would otherwise be all the way ahead.
std::uint32_t longest_lead(const Stream& stream, std::uint32_t rounds,
                           const std::function<void()>& submit) {
  std::uint32_t finished = 0;
  std::uint32_t longest = 0;
  for (std::uint32_t submitted = 1; submitted <= rounds; ++submitted) {
    submit();
    stream.write(&finished, 1, Update::add);
    longest = std::max(longest, submitted - std::atomic_ref(finished));
  }
  stream.wait();
  return longest;
}

TEST_F(Devices, HoldBackAHostThatOutrunsThem) {
#ifdef SANITIZED  // fills take many times as long
  const Buffer buffer = device.allocate<int>({8 << 10});
#else
  const Buffer buffer = device.allocate<int>({64 << 10});
#endif
  EXPECT_LE(longest_lead(stream, 20'000, [&] { stream.fill(buffer, 1); }), 4097U);
  const Graph graph = stream.capture([&] {
    for (int i = 0; i < 100; ++i) stream.fill(buffer, i);
  });
  EXPECT_LE(longest_lead(stream, 400, [&] { stream.launch(graph); }), 84U);
}

TEST_F(Devices, HoldBackAHostSoonerForLargeBatches) {
  const std::array buffers{device.allocate<char>({4096, 4096}),
                           device.allocate<char>({4096, 4096})};
  Batch batch;
  for (int row = 0; row < 4096; ++row) {
    const int width = 4000 - (row % 61);  // so that entries are not joined
    batch.add({.from = buffers[0].slice({row, row + 1}, {0, width}),
               .to = buffers[1].slice({row, row + 1}, {0, width})});
  }
  const Plan plan(batch);
  EXPECT_LE(longest_lead(stream, 60, [&] { stream.copy(plan); }), 9U);
}

TEST_F(Devices, PinnedMemoryIsHandedBackWhenItsWorkIsDone) {
  Numbers numbers(100'000);
  {
    const Buffer pinned = device.pin({numbers.data(), {100'000}}, "mine");
    EXPECT_TRUE(refuses([&] { return device.pin({&numbers[5], {1}}); }, ErrorCode::invalid_value,
                        "\"mine\""));
    stream.fill(pinned, 4);
    // The last owner may be a host function.
    stream.call([other = device.pin({&gate, {1}})] {});
  }
  EXPECT_EQ(numbers, Numbers(100'000, 4));
  stream.wait();
}

TEST_F(Devices, PinnedMemoryThatNoWorkUsesIsHandedBackAtOnce) {
  std::atomic<bool> dropped = false;
  stream.call([&] { dropped.wait(false); });
  static_cast<void>(device.pin({&gate, {1}}));
  EXPECT_FALSE(stream.idle() || buffer_at(&gate));
  dropped = true;
  dropped.notify_all();
  stream.wait();
}

TEST_F(Devices, AHostFunctionsExceptionComesOutOfTheNextWait) {
  std::uint64_t counter = 1;  // NOLINT(misc-const-correctness): the stream writes it
  const auto fail = [] { throw std::logic_error("mine"); };
  stream.call(fail);
  stream.write(&counter, 2, Update::add);
  EXPECT_THROW(stream.wait(), std::logic_error);
  EXPECT_EQ(counter, 3U);
  stream.wait();

  Graph graph(device);
  graph.add([](const Stream&) {});
  graph.add([&](const Stream& node) { node.call(fail); });
  stream.launch(graph);
  EXPECT_THROW(device.wait(), std::logic_error) << "also from a branch of a graph";

  stream.call([&] { stream.wait(); });
  EXPECT_TRUE(refuses([&] { stream.wait(); }, ErrorCode::invalid_state, "may not wait"));
}

TEST_F(Devices, GraphNodesRunSideBySideAndAgain) {
  std::uint32_t round = 0;
  Numbers log;
  const Event done;
  Graph graph(device);
  const auto waiting =
      graph.add([&](const Stream& node) { node.wait_until(&round, Until::common_bit, 1); });
  const auto writing =
      graph.add([&](const Stream& node) { node.write(&round, 1, Update::bit_or); });
  graph.add(
      [&](const Stream& node) {
        node.write(&round, 1, Update::add);
        node.call([&] { log.push_back(static_cast<int>(std::atomic_ref(round))); });
        node.record(done);
      },
      {waiting, writing});
  EXPECT_THROW(graph.add([&](const Stream& node) {
    node.write(&round, 100);
    node.call({});
  }),
               Error);
  for (int i = 0; i < 3; ++i) device.stream().launch(graph);
  done.wait();
  EXPECT_EQ(log, (Numbers{2, 4, 6}));
  device.wait();
}

TEST_F(Devices, AFailedCaptureLeavesTheStreamUsable) {
  EXPECT_TRUE(refuses([&] { return stream.capture([&] { stream.wait(); }); },
                      ErrorCode::invalid_state, "being captured"));
  stream.write(&gate, 5);
  stream.wait();
  EXPECT_EQ(gate, 5U);
}

// This device orders all of a stream's writes anyway, so only a capture shows that a fence is work.
TEST_F(Devices, AFenceIsCapturedLikeOtherWork) {
  const Stream other = device.stream();
  const auto fork_to_fence = [&] {
    other.after(stream.mark());
    other.fence();
  };
  EXPECT_TRUE(refuses([&] { return stream.capture(fork_to_fence); }, ErrorCode::invalid_state,
                      "has not waited for"));
  stream.launch(stream.capture([&] {
    fork_to_fence();
    stream.after(other.mark());
  }));
  stream.fence();
  stream.wait();
}

#ifndef SANITIZED  // the sanitizers do not support new threads after a threaded fork
TEST_F(Devices, AForkedChildKeepsBuffersAndNeedsNewStreams) {
  const Buffer buffer = device.allocate<int>({1});
  stream.fill(buffer, 21);
  stream.wait();
  hold(stream);
  const pid_t child = fork();
  if (child == 0) {
    if (!refuses([&] { stream.wait(); }, ErrorCode::invalid_state, "forked")) _exit(1);
    device.stream().call([&] { *buffer.as<int>() *= 2; });
    device.wait();
    _exit(*buffer.as<int>());
  }
  int status = 0;
  waitpid(child, &status, 0);
  EXPECT_EQ(status, 42 << 8);
  open();
  stream.wait();
}
#endif

}  // namespace
}  // namespace pitchwise::testing
