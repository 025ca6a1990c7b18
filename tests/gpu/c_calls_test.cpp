// <pitchwise/cuda.h>, on the caller's own streams and memory.
#include <thread>

#include "gpu/fixture.hpp"
#include "support/sanitizers.hpp"

#ifndef SANITIZED
namespace {
constinit thread_local std::size_t own_allocations = 0;
}  // namespace

[[gnu::noinline]] void* operator new(std::size_t size) {
  if (!pitchwise::testing::is_in_driver()) ++own_allocations;
  if (void* block = std::malloc(size)) return block;
  throw std::bad_alloc();
}
[[gnu::noinline]] void operator delete(void* block) noexcept { std::free(block); }
void operator delete(void* block, std::size_t /*size*/) noexcept { operator delete(block); }
#endif

namespace pitchwise::testing {
namespace {

using ::testing::HasSubstr;
using Op = cuda::CUDA_MEMCPY3D_BATCH_OP;

cuda::CUmemcpy3DOperand pointer_at(const void* start, std::size_t pitch, std::size_t rows) {
  return {cuda::CU_MEMCPY_OPERAND_TYPE_POINTER, {.ptr = {number_of(start), pitch, rows, {}}}};
}

Op op_between(cuda::CUmemcpy3DOperand from, cuda::CUmemcpy3DOperand to, cuda::CUextent3D extent) {
  return {from, to, extent, cuda::CU_MEMCPY_SRC_ACCESS_ORDER_STREAM, 0};
}

// Packs rows that lie a pitch apart.
template <class T>
T packing(const void* from, void* to, std::size_t width, std::size_t pitch, std::size_t rows) {
  T copy{};
  copy.srcMemoryType = copy.dstMemoryType = cuda::CU_MEMORYTYPE_UNIFIED;
  copy.srcDevice = number_of(from);
  copy.srcPitch = pitch;
  copy.dstDevice = number_of(to);
  copy.dstPitch = copy.WidthInBytes = width;
  copy.Height = rows;
  return copy;
}

class CCalls : public OnGpu {
 protected:
  void SetUp() override {
    OnGpu::SetUp();
    if (!IsSkipped()) stream = static_cast<CUstream_st*>(new_stream());
  }

  Bytes result(const void* memory, std::size_t size) {
    EXPECT_OK(api("StreamSynchronize", stream));
    return read(memory, size);
  }

  CUstream_st* stream = nullptr;
};
ON_DRIVERS(CCalls, 0);

TEST_P(CCalls, PitchedCopiesOnTheDeviceTakeOneLaunchOnAnyStream) {
  const Bytes source = random_bytes(random, std::size_t{333} * 40);
  Bytes packed;
  for (std::size_t row = 0; row < 40; ++row) {
    packed.insert(packed.end(), &source[(row * 333) + 3], &source[(row * 333) + 303]);
  }
  Pointer from = on_device(source);
  for (Handle on : {Handle{stream}, handle(0), handle(1), handle(2)}) {
    Pointer flat = device_bytes(packed.size());
    Pointer deep = device_bytes(packed.size());
    const auto in_2d = packing<cuda::CUDA_MEMCPY2D>(from + 3, flat, 300, 333, 40);
    auto in_3d = packing<cuda::CUDA_MEMCPY3D>(from + 3, deep, 300, 333, 10);
    in_3d.srcHeight = in_3d.dstHeight = 10;
    in_3d.Depth = 4;
    const DriverCalls calls;
    EXPECT_OK(pitchwise_cuMemcpy2DAsync(&in_2d, static_cast<CUstream_st*>(on)));
    EXPECT_OK(pitchwise_cuMemcpy3DAsync(&in_3d, static_cast<CUstream_st*>(on)));
    EXPECT_EQ(calls.of("cuLaunchKernel"), 2U);
    EXPECT_EQ(calls.of("cuMemcpy"), 0U);
    EXPECT_OK(api("StreamSynchronize", on));
    EXPECT_EQ(read(flat, packed.size()), packed);
    EXPECT_EQ(read(deep, packed.size()), packed);
  }
}

TEST_P(CCalls, UnlikeBoxesTakeOneLaunchAndMoveWhatTheDriverWould) {
  for (const std::size_t count : {2U, 26U, 1000U}) {
    std::vector<Op> ops;
    std::size_t size = 0;
    for (std::size_t index = 0; index < count; ++index) {
      const cuda::CUextent3D extent{random.between(1, random.pick({4, 70, 600})),
                                    random.between(1, 9), random.between(1, 3)};
      const std::size_t pitch = extent.width + random.between(0, 20);
      ops.push_back(op_between(pointer_at(handle(size), pitch, extent.height + 1),
                               pointer_at(handle(size + 1), pitch + 3, 0), extent));
      size += (pitch + 4) * (extent.height + 1) * extent.depth;
    }
    Pointer from = on_device(random_bytes(random, size));
    const auto run = [&](const auto& submit) {
      Pointer to = on_device(Bytes(size, 0xee));
      std::vector<Op> placed = ops;
      for (Op& op : placed) {
        op.src.op.ptr.ptr += number_of(from);
        op.dst.op.ptr.ptr += number_of(to);
      }
      EXPECT_OK(submit(placed.data()));
      return result(to, size);
    };
    const DriverCalls calls;
    const Bytes ours =
        run([&](Op* list) { return pitchwise_cuMemcpy3DBatchAsync(count, list, 0, stream); });
    EXPECT_EQ(calls.of("cuLaunchKernel"), 1U);
    // Only the largest table is too large for the kernel's parameters.
    EXPECT_EQ(calls.of("cuMemcpy"), count == 1000 ? 1U : 0U);
    EXPECT_EQ(ours, run([&](Op* list) {
                return call("cuMemcpy3DBatchAsync_v2", count, list, 0, stream);
              }));
  }
}

TEST_P(CCalls, TheDriverGetsPageableMemoryAndFewOrLargePiecesOverTheLink) {
  struct Case {
    bool pinned;
    std::size_t count, size, launches;
  };
  for (const auto [pinned, count, size, launches] :
       {Case{true, 64, 4096, 1}, {true, 4, 4096, 0}, {true, 20, 65'536, 0}, {false, 64, 4096, 0}}) {
    Bytes source = random_bytes(random, count * size);
    Pointer from = pinned ? pinned_bytes(source.size()) : source.data();
    if (pinned) std::ranges::copy(source, from);
    Pointer to = device_bytes(source.size());
    const Spans blocks(from, to, count, size);
    const DriverCalls calls;
    EXPECT_OK(blocks.submit(stream));
    EXPECT_EQ(calls.of("cuLaunchKernel"), launches);
    EXPECT_EQ(calls.of("cuMemcpy"), 1 - launches);
    EXPECT_EQ(result(to, source.size()), blocks.result_of(source));
  }
}

TEST_P(CCalls, TheDriverGetsPiecesForTheHostAndThoseThatLeaveTheMultiprocessorsAlone) {
  const Bytes source = random_bytes(random, std::size_t{64} * 4096);
  Pointer from = on_device(source);
  for (const bool to_host : {true, false}) {
    Pointer to = to_host ? pinned_bytes(source.size()) : device_bytes(source.size());
    Spans blocks(from, to, 64, 4096);
    if (!to_host) blocks.flags = cuda::CU_MEMCPY_FLAG_PREFER_OVERLAP_WITH_COMPUTE;
    const DriverCalls calls;
    EXPECT_OK(blocks.submit(stream));
    EXPECT_EQ(calls.of("cuLaunchKernel"), 0U);
    EXPECT_EQ(calls.of("cuMemcpyBatchAsync"), 1U);
    EXPECT_EQ(result(to, source.size()), blocks.result_of(source));
  }
}

TEST_P(CCalls, ASmallCopyIsOneCallOfTheDriverUnlessThatRefusesOrItsEndsOverlap) {
  const Bytes source{1, 2, 3, 4, 5, 6, 7, 8};
  Pointer from = on_device(source);
  Pointer to = device_bytes(1 << 21);
  auto copy = packing<cuda::CUDA_MEMCPY2D>(from, to, 2, 4, 2);
  const DriverCalls calls;
  EXPECT_OK(pitchwise_cuMemcpy2DAsync(&copy, stream));
  EXPECT_EQ(calls.of("cu"), 1U);
  EXPECT_EQ(result(to, 4), (Bytes{1, 2, 5, 6}));

  copy.srcDevice += 2;
  fail_next("cuMemcpy2DAsync", invalid_value);  // as it may for a pitch that it has not chosen
  EXPECT_OK(pitchwise_cuMemcpy2DAsync(&copy, stream));
  EXPECT_EQ(result(to, 4), (Bytes{3, 4, 7, 8}));

  copy.dstDevice += (1 << 21) - 3;
  EXPECT_EQ(pitchwise_cuMemcpy2DAsync(&copy, stream), invalid_value);
  EXPECT_THAT(pitchwise_last_error(), HasSubstr("row 1 of the destination ends 1 bytes past"));

  const auto within = packing<cuda::CUDA_MEMCPY2D>(from, from + 3, 2, 4, 2);
  const DriverCalls overlapping;
  EXPECT_OK(pitchwise_cuMemcpy2DAsync(&within, stream));
  EXPECT_EQ(overlapping.of("cuMemAllocAsync"), 1U);
  EXPECT_EQ(result(from, 8), (Bytes{1, 2, 3, 1, 2, 5, 6, 8}));
}

TEST_P(CCalls, SpansInManyAllocationsAreCheckedAndRoutedEachByItsOwn) {
  constexpr std::size_t size = std::size_t{40} * 100;
  for (const bool one_is_pageable : {false, true}) {
    std::vector<Bytes> sources;
    std::vector<Pointer> outputs;
    Spans all(nullptr, nullptr, 0, 0);
    for (std::size_t layer = 0; layer < 5; ++layer) {
      Bytes& source = sources.emplace_back(random_bytes(random, size));
      const Spans own(one_is_pageable && layer == 3 ? source.data() : on_device(source),
                      outputs.emplace_back(device_bytes(size)), 40, 100);
      all.srcs.insert(all.srcs.end(), own.srcs.begin(), own.srcs.end());
      all.dsts.insert(all.dsts.end(), own.dsts.begin(), own.dsts.end());
      all.sizes.insert(all.sizes.end(), own.sizes.begin(), own.sizes.end());
    }
    const DriverCalls calls;
    EXPECT_OK(all.submit(stream));
    EXPECT_EQ(calls.of("cuMemcpyBatchAsync"), one_is_pageable ? 1U : 0U);
    EXPECT_LE(calls.of("cuPointerGetAttributes"), one_is_pageable ? 100U : 20U);
    for (std::size_t layer = 0; layer < 5; ++layer) {
      EXPECT_EQ(result(outputs[layer], size),
                Spans(nullptr, nullptr, 40, 100).result_of(sources[layer]));
    }
    all.sizes[80] = 1 << 22;
    EXPECT_EQ(all.submit(stream), invalid_value);
    EXPECT_THAT(pitchwise_last_error(), HasSubstr("entry 80"));
  }
}

TEST_P(CCalls, OneBatchMixesArraysPageableAndDeviceMemory) {
  const Bytes source = random_bytes(random, 1024);
  Pointer from = on_device(source);
  Pointer to = device_bytes(2048);
  const cuda::CUmemcpy3DOperand array{
      cuda::CU_MEMCPY_OPERAND_TYPE_ARRAY,
      {.array = {static_cast<cuda::CUarray>(new_array({32, 8, 0, 3, 1, 0})), {}}}};
  const std::array ops{
      op_between(pointer_at(from, 0, 0), array, {32, 8, 1}),
      op_between(pointer_at(source.data(), 0, 0), pointer_at(to, 0, 0), {1024, 1, 1}),
      op_between(pointer_at(from, 0, 0), pointer_at(to + 1024, 0, 0), {1000, 1, 1})};
  const DriverCalls calls;
  EXPECT_OK(pitchwise_cuMemcpy3DBatchAsync(ops.size(), ops.data(), 0, stream));
  EXPECT_EQ(calls.of("cuLaunchKernel"), 1U);
  EXPECT_EQ(result(to, 1024), source);
  EXPECT_EQ(result(to + 1024, 1000), Bytes(source.begin(), source.begin() + 1000));

  Pointer back = device_bytes(1024);
  auto out = packing<cuda::CUDA_MEMCPY2D>(nullptr, back, 128, 0, 8);
  out.srcMemoryType = cuda::CU_MEMORYTYPE_ARRAY;
  out.srcArray = array.op.array.array;
  EXPECT_OK(pitchwise_cuMemcpy2DAsync(&out, stream));
  EXPECT_EQ(result(back, 1024), source);
}

TEST_P(CCalls, SourcesAreReadInTheOrderAskedForAndNothingWaitsForTheStream) {
  const Bytes first = random_bytes(random, 6400);
  const Bytes second = random_bytes(random, 6400);
  for (const bool early : {false, true}) {
    Pointer from = pinned_bytes(6400);
    Pointer to = device_bytes(6400);
    Spans blocks(from, to, 100, 64);
    if (early) blocks.order = cuda::CU_MEMCPY_SRC_ACCESS_ORDER_DURING_API_CALL;
    EXPECT_OK(blocks.submit(stream));  // a real driver may wait when it first allocates
    EXPECT_OK(synchronize());
    std::ranges::copy(first, from);
    const Gate gate(*this, stream);
    EXPECT_OK(blocks.submit(stream));
    std::ranges::copy(second, from);
    EXPECT_EQ(api("StreamQuery", stream), not_ready);
    gate.open();
    EXPECT_EQ(result(to, 6400), blocks.result_of(early ? first : second));
  }
}

// The driver's plain copy waits for the stream in both cases.
TEST_P(CCalls, ALoneEntryForTheHostStaysInTheDriversBatchCall) {
  const Bytes source = random_bytes(random, 64);
  Pointer from = on_device(source);
  Pointer pinned = pinned_bytes(256);
  std::ranges::copy(source, pinned);
  Bytes pageable(64);
  for (const auto& [src, dst] : {std::pair{from, pageable.data()}, {pinned, pinned + 128}}) {
    const std::array ops{
        op_between(pointer_at(from, 0, 0), pointer_at(device_bytes(64), 0, 0), {64, 1, 1}),
        op_between(pointer_at(src, 0, 0), pointer_at(dst, 0, 0), {64, 1, 1})};
    const DriverCalls calls;
    EXPECT_OK(pitchwise_cuMemcpy3DBatchAsync(ops.size(), ops.data(), 0, stream));
    EXPECT_EQ(calls.of("cuMemcpyBatchAsync"), 1U);
    EXPECT_OK(api("StreamSynchronize", stream));
    EXPECT_EQ(Bytes(dst, dst + 64), source);
  }
}

TEST_P(CCalls, ABatchThatOverwritesItsSourcesReadsThemFirst) {
  const Bytes source = random_bytes(random, 5000);
  Pointer memory = on_device(source);
  const Spans blocks(memory, memory, 50, 100);
  EXPECT_OK(blocks.submit(stream));
  EXPECT_EQ(result(memory, 5000), blocks.result_of(source));
}

TEST_P(CCalls, PitchedCopiesAreCapturedAndRunOnlyWithTheirGraph) {
  const Bytes source = random_bytes(random, 400);
  Pointer from = on_device(source);
  Pointer to = on_device(Bytes(80, 0));
  Pointer host = pinned_bytes(20);
  const auto in_2d = packing<cuda::CUDA_MEMCPY2D>(from, to, 10, 100, 2);
  auto in_3d = packing<cuda::CUDA_MEMCPY3D>(from, to + 20, 10, 100, 1);
  in_3d.srcHeight = in_3d.dstHeight = 1;
  in_3d.Depth = 2;
  // The last of these is the driver's, whose own batch call cannot be captured.
  const std::array ops{op_between(pointer_at(from, 100, 0), pointer_at(to + 40, 0, 0), {10, 2, 1}),
                       op_between(pointer_at(from, 100, 1), pointer_at(to + 60, 0, 0), {10, 1, 2}),
                       op_between(pointer_at(from, 0, 0), pointer_at(host, 0, 0), {20, 1, 1})};
  Handle graph = nullptr;
  ASSERT_OK(begin_capture(stream));
  EXPECT_OK(pitchwise_cuMemcpy2DAsync(&in_2d, stream));
  EXPECT_OK(pitchwise_cuMemcpy3DAsync(&in_3d, stream));
  EXPECT_OK(pitchwise_cuMemcpy3DBatchAsync(ops.size(), ops.data(), 0, stream));
  ASSERT_OK(api("StreamEndCapture", stream, &graph));
  EXPECT_EQ(result(to, 80), Bytes(80, 0));

  EXPECT_OK(api("GraphLaunch", instantiate(graph), stream));
  Bytes expected;
  for (std::size_t at = 0; at < 80; ++at)
    expected.push_back(source[(at / 10 % 2 * 100) + (at % 10)]);
  EXPECT_EQ(result(to, 80), expected);
  EXPECT_EQ(Bytes(host, host + 20), Bytes(source.begin(), source.begin() + 20));
}

TEST_P(CCalls, AGraphOwnsItsTableUntilItIsDestroyed) {
  constexpr std::size_t count = 3000;
  constexpr std::size_t size = count * 8;
  Pointer from = device_bytes(size);
  Pointer to = device_bytes(size);
  const Spans blocks(from, to, count, 8);
  const Spans other(from, device_bytes(size), count, 8);
  for (int round = 0; round < 24; ++round) {
    const DriverCalls calls;
    Handle graph = nullptr;
    ASSERT_OK(begin_capture(stream));
    EXPECT_OK(blocks.submit(stream));
    ASSERT_OK(api("StreamEndCapture", stream, &graph));
    Handle executable = instantiate(graph);
    EXPECT_OK(api("GraphDestroy", graph));
    for (int launch = 0; launch < 2; ++launch) {
      EXPECT_OK(other.submit(stream));
      const Bytes source = random_bytes(random, size);
      EXPECT_OK(copy_on(stream, from, source.data(), size));
      EXPECT_OK(api("GraphLaunch", executable, stream));
      ASSERT_EQ(result(to, size), blocks.result_of(source));
    }
    EXPECT_OK(api("GraphExecDestroy", executable));
    // The first slab holds eight such tables.
    EXPECT_LE(calls.of("cuMemAlloc"), round == 0 ? 1U : 0U);
  }
}

TEST_P(CCalls, BatchesInFlightOnManyThreadsKeepTheirOwnTables) {
  constexpr std::size_t count = 400;
  constexpr std::size_t size = count * 4;
  constexpr std::size_t batches = 40;
  const Bytes source = random_bytes(random, size * batches);
  Pointer from = on_device(source);
  const auto work = [&] {
    use_device(0);
    Handle own = new_stream();
    Pointer to = device_bytes(source.size());
    Bytes expected;
    for (std::size_t at = 0; at < source.size(); at += size) {
      const Spans blocks(from + at, to + at, count, 4);
      EXPECT_OK(blocks.submit(own));
      const Bytes part = blocks.result_of({&source[at], &source[at] + size});
      expected.insert(expected.end(), part.begin(), part.end());
    }
    EXPECT_OK(api("StreamSynchronize", own));
    EXPECT_EQ(read(to, source.size()), expected);
  };
  const std::array threads{std::jthread(work), std::jthread(work), std::jthread(work)};
}

TEST_P(CCalls, AHeldUpBatchKeepsItsTableWhileOthersComeAndGo) {
  const Bytes source = random_bytes(random, 1600);
  Pointer from = on_device(source);
  Pointer to = device_bytes(1600);
  const Spans held(from, to, 400, 4);
  const Spans other(from, device_bytes(1600), 400, 4);
  Handle side = new_stream();
  EXPECT_OK(other.submit(side));
  const Gate gate(*this, stream);
  EXPECT_OK(held.submit(stream));
  for (int round = 0; round < 200; ++round) {
    EXPECT_OK(other.submit(side));
    EXPECT_OK(api("StreamSynchronize", side));
  }
  gate.open();
  EXPECT_EQ(result(to, 1600), held.result_of(source));
}

TEST_P(CCalls, AMillionEntriesTakeOneLaunch) {
  const Bytes source = random_bytes(random, 3'000'000);
  Pointer to = device_bytes(source.size());
  const Spans blocks(on_device(source), to, 1'000'000, 3);
  const DriverCalls calls;
  EXPECT_OK(blocks.submit(stream));
  EXPECT_EQ(calls.of("cuLaunchKernel"), 1U);
  EXPECT_TRUE(result(to, source.size()) == blocks.result_of(source));
}

#ifndef SANITIZED  // the sanitizers bring their own operator new
TEST_P(CCalls, TheSteadyStateAllocatesNothingAndNeverWaits) {
  Pointer from = device_bytes(80'000);
  Pointer to = device_bytes(80'000);
  const Spans small(from, to, 5, 100);
  const Spans large(pinned_bytes(80'000), to, 5000, 16);
  const auto pitched = packing<cuda::CUDA_MEMCPY2D>(from, to, 100, 128, 50);
  const std::array ops{op_between(pointer_at(from, 64, 0), pointer_at(to, 0, 0), {8, 9, 2}),
                       op_between(pointer_at(from, 0, 0), pointer_at(to + 999, 70, 0), {65, 9, 1})};
  const auto allocations_of_a_round = [&] {
    const std::size_t before = own_allocations;
    const int failures = small.submit(stream) | large.submit(stream) |
                         pitchwise_cuMemcpy2DAsync(&pitched, stream) |
                         pitchwise_cuMemcpy3DBatchAsync(ops.size(), ops.data(), 0, stream);
    const std::size_t made = own_allocations - before;
    EXPECT_OK(failures);
    EXPECT_OK(synchronize());
    return made;
  };
  for (int round = 0; round < 3; ++round) allocations_of_a_round();
  const DriverCalls calls;
  for (int round = 0; round < 20; ++round) EXPECT_EQ(allocations_of_a_round(), 0U);
  for (const char* call_of : {"cuMemAlloc", "cuMemHostAlloc", "cuEventCreate",
                              "cuStreamSynchronize", "cuEventSynchronize"}) {
    EXPECT_EQ(calls.of(call_of), 0U) << call_of;
  }
}
#endif

TEST_P(CCalls, ARefusedCallQueuesNothingAndSaysWhy) {
  Pointer from = device_bytes(1 << 21);
  Pointer to = device_bytes(1 << 21);
  const Spans good(from, to, 512, 4096);
  EXPECT_OK(good.submit(stream));
  const DriverCalls calls;
  const auto expect_refusal = [](int code, const char* words) {
    EXPECT_EQ(code, invalid_value);
    EXPECT_THAT(pitchwise_last_error(), HasSubstr(words));
  };
  Spans bad = good;
  bad.sizes[511] += 5;
  expect_refusal(bad.submit(stream),
                 "pitchwise_cuMemcpyBatchAsync: entry 511: the source (4101 bytes");
  bad = good;
  bad.dsts[7] = bad.dsts[300] + 1;
  expect_refusal(bad.submit(stream), "overlaps that of entry");
  bad = good;
  bad.srcs[9] = 0;
  expect_refusal(bad.submit(stream), "entry 9: srcs[entry] is null");
  bad = good;
  bad.order = cuda::CU_MEMCPY_SRC_ACCESS_ORDER_INVALID;
  expect_refusal(bad.submit(stream), "srcAccessOrder (0)");
  expect_refusal(good.submit(nullptr), "legacy stream");
  expect_refusal(Spans(from, to, 0, 1).submit(stream), "no entries");

  const auto tall = packing<cuda::CUDA_MEMCPY2D>(from, to, 100, 4096, 513);
  expect_refusal(pitchwise_cuMemcpy2DAsync(&tall, stream),
                 "row 512 of the source ends 100 bytes past");
  expect_refusal(pitchwise_cuMemcpy3DAsync(nullptr, stream), "the descriptor is null");
  const Op op = op_between(pointer_at(from, 0, 0), pointer_at(to, 0, 0), {4, 0, 1});
  expect_refusal(pitchwise_cuMemcpy3DBatchAsync(1, &op, 0, stream), "has a zero");
  expect_refusal(pitchwise_cuMemcpy3DBatchAsync(1, &op, 4, stream), "flags (0x4)");
  expect_refusal(pitchwise_cuMemcpy3DBatchAsync(1, nullptr, 0, stream), "opList is null");
  EXPECT_EQ(calls.of("cuLaunchKernel") + calls.of("cuMemcpy"), 0U);
}

TEST_P(CCalls, TheDriversFailuresKeepTheirCodeAndName) {
  const Spans blocks(device_bytes(64), device_bytes(64), 8, 8);
  fail_next("cuLaunchKernel", illegal_address);
  EXPECT_EQ(blocks.submit(stream), illegal_address);
  EXPECT_THAT(pitchwise_last_error(),
              HasSubstr("cuLaunchKernel returned CUDA_ERROR_ILLEGAL_ADDRESS"));
  EXPECT_OK(blocks.submit(stream));
}

TEST_P(CCalls, TheStreamsContextIsUsedAndTheCurrentOneIsKept) {
  Handle primary = nullptr;
  Handle created = nullptr;
  ASSERT_OK(api("CtxGetCurrent", &primary));
  ASSERT_OK(call("cuCtxCreate_v2", &created, 0, 0));
  const Bytes source = random_bytes(random, 800);
  Pointer to = device_bytes(800);
  const Spans blocks(on_device(source), to, 8, 100);
  Handle own = new_stream();
  ASSERT_OK(api("CtxSetCurrent", primary));
  EXPECT_OK(blocks.submit(own));
  Handle current = nullptr;
  EXPECT_OK(api("CtxGetCurrent", &current));
  EXPECT_EQ(current, primary);
  EXPECT_OK(api("StreamSynchronize", own));
  EXPECT_EQ(read(to, 800), blocks.result_of(source));
  EXPECT_OK(call("cuCtxDestroy_v2", created));
}

}  // namespace
}  // namespace pitchwise::testing
