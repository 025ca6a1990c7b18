// The back end against what NVIDIA documents of its driver: when that blocks, and what it refuses.
#include <thread>

#include "backends/gpu/deferred_frees.hpp"
#include "backends/gpu/embedded.hpp"
#include "gpu/mock.hpp"
#include "gpu/native_fixture.hpp"
#include "support/refusal.hpp"

namespace pitchwise::testing {
namespace {

using gpu::driver;
using ::testing::HasSubstr;

class DriverRules : public Gpu {
 protected:
  void SetUp() override {
    Gpu::SetUp();
    gpu::wait_for_deferred_frees();
  }

  static void release(const Buffer& gate) { std::atomic_ref(*gate.as<Word>()).store(1); }
  // Long enough for a thread that should not go on to do so.
  static void linger() { std::this_thread::sleep_for(std::chrono::milliseconds(30)); }
};
ON_DRIVERS(DriverRules, 0);

// A free waits for the device, and holds up the calls of other threads meanwhile.
TEST_P(DriverRules, NothingIsFreedWhileAValueWaitIsOnTheDevice) {
  const Buffer gate = upload({0, 0}, Memory::pinned);
  std::optional<Buffer> dropped = device.allocate<Word>({1});
  // One is the driver's own wait, and the other a kernel.
  stream.wait_until(gate.as<Word>(), Until::equal, 1);
  stream.wait_until(gate.as<Word>() + 1, Until::at_least, 1);
  const DriverCalls calls;
  dropped.reset();
  for (Word* word : {gate.as<Word>(), gate.as<Word>() + 1}) {
    linger();
    EXPECT_EQ(calls.of("cuMemFree"), 0U);
    std::atomic_ref(*word).store(1);
  }
  EXPECT_TRUE(eventually([&] { return calls.of("cuMemFree") > 0; }));
  stream.wait();
}

// Here the free waits for work that the caller releases only later.
TEST_P(DriverRules, AValueWaitYieldsToAFreeButNotForEver) {
  const Buffer gate = upload({0}, Memory::pinned);
  gpu::wait_for_deferred_frees();
  std::atomic<bool> is_freeing = false;
  std::atomic<bool> device_is_busy = true;
  const Mock slow_free(driver().cuMemFree, [&](const auto& real, gpu::Address memory) {
    is_freeing = true;
    device_is_busy.wait(true);
    return real(memory);
  });
  static_cast<void>(device.allocate<Word>({1}));
  EXPECT_TRUE(eventually([&] { return is_freeing.load(); }));
  std::thread::id issuer;
  const Mock waits(driver().cuStreamBatchMemOp, [&](const auto& real, auto... all) {
    issuer = std::this_thread::get_id();
    return real(all...);
  });
  const Stream adopted = device.adopt_stream(new_stream());
  adopted.wait_until(gate.as<Word>(), Until::equal, 1);
  EXPECT_NE(issuer, std::thread::id());
  EXPECT_NE(issuer, std::this_thread::get_id());
  device_is_busy = false;
  device_is_busy.notify_all();
  release(gate);
  adopted.wait();
  gpu::wait_for_deferred_frees();
}

// The driver blocks a thread that is about a thousand commands ahead of a stream.
TEST_P(DriverRules, ACallerNeverFillsTheDriversQueue) {
  const std::thread::id caller = std::this_thread::get_id();
  std::size_t commands = 0;
  const auto count = [&](std::size_t more) {
    if (std::this_thread::get_id() == caller) commands += more;
  };
  const Buffer from = upload(counting(2000));
  const Buffer to = device.allocate<Word>({2000});
  const Batch batch = reversing(from, to);
  const Mock launches(driver().cuLaunchKernel,
                      [&](const auto& real, auto... all) { return count(1), real(all...); });
  const Mock copies(driver().cuMemcpyAsync,
                    [&](const auto& real, auto... all) { return count(1), real(all...); });
  const Mock events(driver().cuEventRecord,
                    [&](const auto& real, auto... all) { return count(1), real(all...); });
  const Mock batches(
      driver().cuMemcpyBatchAsync,
      [&](const auto& real, auto dsts, auto srcs, auto sizes, std::size_t entries, auto... rest) {
        return count(entries), real(dsts, srcs, sizes, entries, rest...);
      });
  for (const auto& [engine, rounds] : {std::pair{GpuEngine::kernel, 600}, {GpuEngine::driver, 2}}) {
    const Buffer gate = upload({0}, Memory::pinned);
    const Stream held = device.stream({.engine = engine});
    held.wait_until(gate.as<Word>(), Until::equal, 1);
    commands = 0;
    for (int round = 0; round < rounds; ++round) held.copy(batch);
    EXPECT_LT(commands, 900U);
    release(gate);
    held.wait();
    EXPECT_EQ(download(to.flip(0)), counting(2000));
  }
  gpu::wait_for_deferred_frees();
}

TEST_P(DriverRules, TheOldestDriverCanLoadTheKernels) {
  EXPECT_THAT(gpu::kernels_ptx(),
              ::testing::ContainsRegex("\n\\.version ([67]\\.[0-9]|8\\.[0-7])\n"));
}

// Here a second context passes for a green one. Its streams are said to belong to the primary
// context, as the memory does.
TEST_P(DriverRules, TheStreamsOfGreenContextsKeepTheKernel) {
  if (!is_drop_in()) GTEST_SKIP() << "only the drop-in lets one context pass for a part of another";
  const Bytes source = random_bytes(random, 6400);
  Pointer to = device_bytes(6400);
  const Spans blocks(on_device(source), to, 100, 64);
  Handle own = new_stream();
  gpu::ContextHandle primary = nullptr;
  gpu::ContextHandle green = nullptr;
  ASSERT_OK(api("CtxGetCurrent", &primary));
  ASSERT_OK(call("cuCtxCreate_v2", &green, 0, 0));
  const Mock contexts(driver().cuStreamGetCtx, [&](const auto& /*real*/, auto /*stream*/,
                                                   gpu::ContextHandle* context, void** part) {
    *context = primary;
    *part = green;
    return success;
  });
  const DriverCalls calls;
  EXPECT_OK(blocks.submit(own));
  EXPECT_EQ(calls.of("cuLaunchKernel"), 1U);
  EXPECT_OK(api("StreamSynchronize", own));
  EXPECT_EQ(read(to, 6400), blocks.result_of(source));

  ASSERT_OK(api("CtxSetCurrent", primary));
  const Stream adopted = device.adopt_stream(own);
  adopted.fill(View{to, {2}}, std::uint8_t{9});
  adopted.wait();
  EXPECT_EQ(read(to, 2), (Bytes{9, 9}));
  const Stream within = Device::adopt_context(green).stream();
  within.fill(View{to, {1}}, std::uint8_t{8});
  within.wait();
  EXPECT_EQ(read(to, 2), (Bytes{8, 9}));
}

TEST_P(DriverRules, OperandsInVirtualMemoryMustBeMappedButTheirGapsNeedNot) {
  const abi::MemoryProperties properties{1, 0, {abi::Location::device, 0}, nullptr, {}};
  std::size_t granule = 0;
  Pointer range = nullptr;
  ASSERT_OK(api("MemGetAllocationGranularity", &granule, &properties, 0));
  ASSERT_OK(api("MemAddressReserve", &range, 6 * granule, 0, nullptr, 0));
  for (const auto& [index, flags] : {std::pair{1U, 3U}, {2U, 3U}, {4U, 3U}, {5U, 1U}}) {
    Handle memory = nullptr;
    const abi::AccessDescriptor access{properties.location, flags};
    ASSERT_OK(api("MemCreate", &memory, granule, &properties, 0));
    ASSERT_OK(api("MemMap", range + (index * granule), granule, 0, memory, 0));
    ASSERT_OK(api("MemSetAccess", range + (index * granule), granule, &access, 1));
    ASSERT_OK(api("MemRelease", memory));
  }
  const Bytes source = random_bytes(random, 6400);
  Pointer from = on_device(source);
  Handle own = new_stream();
  const Spans across(from, range + (2 * granule) - 3001, 100, 64);
  EXPECT_OK(across.submit(own));
  EXPECT_OK(api("StreamSynchronize", own));
  EXPECT_EQ(read(range + (2 * granule) - 3001, 6400), across.result_of(source));

  const View two_rows{range + granule, {2, 3200}, {3 * static_cast<std::ptrdiff_t>(granule), 1}};
  const Plan plan(Copy{View{from, {2, 3200}}, two_rows});
  const DriverCalls calls;
  stream.copy(plan);
  stream.wait();
  EXPECT_EQ(calls.of("cuLaunchKernel"), 1U);
  EXPECT_EQ(read(range + (4 * granule), 3200), Bytes(source.begin() + 3200, source.end()));

  EXPECT_EQ(Spans(from, range + (3 * granule) - 6399, 2, 3200).submit(own), invalid_value);
  EXPECT_THAT(pitchwise_last_error(), HasSubstr("is not mapped"));
  EXPECT_EQ(Spans(from, range + (5 * granule) - 6399, 2, 3200).submit(own), invalid_value);
  EXPECT_THAT(pitchwise_last_error(), HasSubstr("for reading only"));
  EXPECT_TRUE(
      refuses([&] { stream.fill(View{range + granule, {(2 * granule) + 1}}, std::uint8_t{0}); },
              ErrorCode::out_of_bounds, "is not mapped"));
  ASSERT_OK(api("MemUnmap", range + (4 * granule), granule));
  EXPECT_TRUE(refuses([&] { stream.copy(plan); }, ErrorCode::out_of_bounds, "is not mapped"));
  EXPECT_EQ(calls.of("cuLaunchKernel") + calls.of("cuMemcpy"), 1U);
  EXPECT_OK(api("MemUnmap", range + granule, 2 * granule));
  EXPECT_OK(api("MemUnmap", range + (5 * granule), granule));
  EXPECT_OK(api("MemAddressFree", range, 6 * granule));
}

// The driver's batch calls refuse the legacy stream.
TEST_P(DriverRules, ABatchForTheCopyEngineIsOneCallOnTheLegacyStreamAndKeepsItsPlace) {
  constexpr std::size_t rows = 40;
  constexpr std::size_t words = 8192;
  const Buffer host = upload(Words(rows * words), Memory::pinned);
  const Buffer pool = device.allocate<Word>({rows, words});
  const Batch batch = reversing(View{host.as<Word>(), {rows, words}}, pool);
  const Stream legacy = device.adopt_stream(nullptr);
  const Buffer gate = upload({0}, Memory::pinned);
  const Buffer last = upload({0}, Memory::pinned);
  legacy.wait_until(gate.as<Word>(), Until::equal, 1);
  const DriverCalls calls;
  legacy.copy(batch);
  EXPECT_EQ(calls.of("cuMemcpy"), 1U);
  legacy.copy({View{pool.as<Word>(), {1}}, last});
  linger();
  host.as<Word>()[(rows - 1) * words] = 7;
  release(gate);
  legacy.wait();
  EXPECT_EQ(*last.as<Word>(), 7U);
}

TEST_P(DriverRules, ThePreferenceForOverlapReachesTheDriver) {
  const Buffer from = upload(counting(8));
  const Buffer to = upload(Words(4));
  const auto rows_at = [](const Buffer& buffer, std::size_t pitch) {
    return cuda::CUmemcpy3DOperand{cuda::CU_MEMCPY_OPERAND_TYPE_POINTER,
                                   {.ptr = {number_of(buffer.data()), pitch, 0, {}}}};
  };
  const cuda::CUDA_MEMCPY3D_BATCH_OP op{rows_at(from, 16),
                                        rows_at(to, 8),
                                        {8, 2, 1},
                                        cuda::CU_MEMCPY_SRC_ACCESS_ORDER_STREAM,
                                        cuda::CU_MEMCPY_FLAG_PREFER_OVERLAP_WITH_COMPUTE};
  std::vector<unsigned> flags;
  const Mock batches(driver().cuMemcpy3DBatchAsync,
                     [&](const auto& real, std::size_t count, const auto* ops, auto... rest) {
                       flags.push_back(ops->flags);
                       return real(count, ops, rest...);
                     });
  stream.copy(op);
  EXPECT_OK(
      pitchwise_cuMemcpy3DBatchAsync(1, &op, 0, static_cast<CUstream_st*>(stream.native_handle())));
  EXPECT_EQ(flags, std::vector(2, op.flags));
  EXPECT_EQ(download(to), (Words{1, 2, 5, 6}));
}

TEST_P(DriverRules, CopiesAndFillsJoinTheDriversCaptureAndOutliveTheirPlan) {
  const Buffer from = upload(Words(2000));
  const Buffer to = upload(Words(2000));
  Handle own = new_stream();
  const Stream adopted = device.adopt_stream(own);
  Words pageable(2000);
  Handle graph = nullptr;
  const Graph whole = stream.capture([&] {
    stream.fill(to, Word{5});
    stream.call([] {});
  });
  const Buffer pooled = adopted.allocate<Word>({1});
  ASSERT_OK(begin_capture(own));
  adopted.copy(reversing(from, to));
  adopted.fill(to.slice({0, 1}), Word{0});
  adopted.copy({to.flip(0), to});
  EXPECT_TRUE(refuses([&] { adopted.copy({to, View{pageable.data(), {2000}}}); },
                      ErrorCode::invalid_state, "capturing"));
  EXPECT_TRUE(refuses([&] { return adopted.mark(); }, ErrorCode::invalid_state, "capturing"));
  EXPECT_TRUE(refuses([&] { adopted.launch(whole); }, ErrorCode::invalid_state, "capturing"));
  EXPECT_TRUE(
      refuses([&] { return adopted.allocate<Word>({1}); }, ErrorCode::invalid_state, "capturing"));
  EXPECT_TRUE(refuses([&] { adopted.free(pooled); }, ErrorCode::invalid_state, "capturing"));
  adopted.wait();
  ASSERT_OK(api("StreamEndCapture", own, &graph));

  Words expected = counting(2000);
  const Buffer input = upload(expected);
  stream.copy(reversing(input.flip(0), from));  // its table takes whatever is free
  EXPECT_EQ(download(to), Words(2000));
  EXPECT_OK(api("GraphLaunch", instantiate(graph), own));
  EXPECT_OK(api("StreamSynchronize", own));
  expected.back() = 0;
  EXPECT_EQ(download(to), expected);
}

}  // namespace
}  // namespace pitchwise::testing
