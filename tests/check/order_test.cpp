// Races, stalls and lost wake-ups: each faulty program, and then the same one mended.
#include <thread>

#include "check/checked.hpp"
#include "check/races.hpp"

namespace pitchwise::testing {
namespace {

using ::testing::ElementsAre;
using ::testing::IsEmpty;

constexpr int timed_out = 702;

using Ordering = Checked;
ON_DRIVERS(Ordering, 0, 7);

TEST_P(Ordering, ABatchCopiesWhatAKernelMayStillFill) {
  Pointer cache = zeros(4 * block);
  Pointer host = host_zeros(4 * block);
  const std::vector<Span> blocks{{host, cache + (3 * block), block},
                                 {host + block, cache + block, block}};
  ASSERT_OK(paint(a, {cache, block}, block, 2));
  ASSERT_OK(batch(b, blocks));
  EXPECT_REPORTS(
      is("race", {"kernel paint", "MemcpyBatchAsync", "st.global.u8",
                  named("StreamWaitEvent", "StreamWaitEvent"), named("MemAlloc", "Malloc")}));
  ASSERT_OK(paint(a, {cache, block}, block, 2));
  order(a, b);
  ASSERT_OK(batch(b, blocks));
  EXPECT_SILENCE();
}

TEST_P(Ordering, ARaceShowsThoughTheFirstWorkIsLongOver) {
  Pointer memory = zeros(block);
  Pointer done = host_zeros(block);
  ASSERT_OK(copy_on(a, done, memory, block));
  let_run(a);
  ASSERT_OK(set_on(b, memory, 1, block));
  EXPECT_REPORTS(is("race"));
}

TEST_P(Ordering, StreamsShareAHostBlock) {
  Pointer cache = zeros(4 * block);
  Pointer pool = host_zeros(4 * block);
  ASSERT_OK(copy_on(a, pool, cache, block));
  ASSERT_OK(copy_on(b, pool, cache + block, block));
  EXPECT_REPORTS(is("race", {"writes bytes that", "writes, and nothing"}));
  ASSERT_OK(copy_on(a, pool, cache, block));
  ASSERT_OK(copy_on(c, cache + (2 * block), pool, block));
  EXPECT_REPORTS(is("race", {"reads bytes that", "writes, and nothing"}));

  ASSERT_OK(copy_on(a, pool, cache, block));
  ASSERT_OK(copy_on(b, pool + block, cache, block));
  ASSERT_OK(copy_on(c, cache + (2 * block), pool + (2 * block), block));
  EXPECT_SILENCE();
}

TEST_P(Ordering, TheHostEditsAnUploadsSource) {
  const auto upload = [&](std::size_t floats, bool waits) {
    const std::size_t size = floats * sizeof(float);
    auto* host = reinterpret_cast<float*>(host_zeros(size));
    EXPECT_OK(copy_on(a, device_bytes(size), host, size));
    if (waits) wait(a);
    host[floats - 1] = 1;
  };
  for (const std::size_t floats : {10U, 10'000U}) {
    upload(floats, false);
    EXPECT_REPORTS(
        is("race", {"the host has changed", named("StreamSynchronize", "StreamSynchronize")}));
    upload(floats, true);
    EXPECT_SILENCE();
  }
}

TEST_P(Ordering, TheHostHasWaitedForOnlyOneUploadOfASource) {
  Pointer source = host_zeros(block);
  ASSERT_OK(copy_on(a, device_bytes(block), source, block));
  ASSERT_OK(copy_on(b, device_bytes(block), source, block));
  wait(b);
  source[0] = 1;
  EXPECT_REPORTS(is("race", {"the host has changed"}));
}

TEST_P(Ordering, AStagingBufferIsRefilledWhileAKernelRuns) {
  Pointer staging = host_zeros(block);
  Pointer target = zeros(block);
  Handle uploaded = new_event();
  for (std::uint8_t round = 0; round < 50; ++round) {
    std::fill_n(staging, block, round);
    ASSERT_OK(copy_on(a, target, staging, block));
    ASSERT_OK(api("EventRecord", uploaded, a));
    ASSERT_OK(paint(a, {target, 0}, block));
    ASSERT_OK(api("EventSynchronize", uploaded));
  }
  EXPECT_SILENCE();
}

TEST_P(Ordering, AKernelMayRewriteWhatACopyHasRead) {
  Pointer shared = managed_bytes(block);
  allow_races(shared, block);
  Pointer target = zeros(block);
  for (int round = 0; round < 50; ++round) {
    ASSERT_OK(set_on(a, shared, 0, block));
    ASSERT_OK(copy_on(a, target, shared, block));
    ASSERT_OK(paint(a, {shared, 0}, block));
  }
  EXPECT_SILENCE();
}

TEST_P(Ordering, APageableSourceIsFreeOnReturn) {
  for (const std::size_t size : {block, std::size_t{1} << 20}) {
    Bytes host(size);
    ASSERT_OK(copy_on(a, device_bytes(size), host.data(), size));
    host.back() = 1;
    EXPECT_SILENCE();
  }
}

TEST_P(Ordering, OnlyHipFinishesAPlainUploadBeforeItReturns) {
  Pointer memory = zeros(block);
  ASSERT_OK(copy(memory, Bytes(block).data(), block));
  ASSERT_OK(set_on(a, memory, 1, block));
  if (is_cuda()) {
    EXPECT_REPORTS(is("race", {"cuMemcpy may return before"}));
  }
  EXPECT_SILENCE();
}

TEST_P(Ordering, ARelaxedSourceDoesNotFollowItsOwnStream) {
  Pointer source = zeros(block);
  Pointer target = zeros(block);
  ASSERT_OK(set_on(a, source, 1, block));
  ASSERT_OK(batch(a, {{target, source, block}}, Order::any));
  EXPECT_REPORTS(is("race", {"at any time"}));
  ASSERT_OK(set_on(a, source, 1, block));
  ASSERT_OK(batch(a, {{target, source, block}}, Order::during_call));
  EXPECT_REPORTS(is("race", {"during the call"}));

  ASSERT_OK(set_on(a, source, 1, block));
  wait(a);
  ASSERT_OK(batch(a, {{target, source, block}}, Order::any));
  EXPECT_SILENCE();
}

TEST_P(Ordering, BoxesAreToldApartToTheByte) {
  Pointer frame = zeros(64UL * 32);
  ASSERT_OK(fill_2d(a, {frame, 128}, 64, 16));
  ASSERT_OK(fill_2d(b, {frame + 64, 128}, 64, 16));
  EXPECT_SILENCE();
  ASSERT_OK(fill_2d(a, {frame, 64}, 32, 16));
  ASSERT_OK(fill_2d(b, {frame + (15UL * 64) + 31, 64}, 8, 4));
  EXPECT_REPORTS(is("race", {"row 15", "column 31"}));
}

TEST_P(Ordering, ReadsAndAtomicsNeedNoOrder) {
  Pointer shared = zeros(block);
  Pointer word = zeros(4);
  for (Handle stream : {a, b, c}) {
    ASSERT_OK(move(stream, {zeros(block), 0}, {shared, 0}, block));
    ASSERT_OK(launch(stream, function("count"), {{2, 1, 1}, {32, 1, 1}}, word));
  }
  EXPECT_SILENCE();
  ASSERT_OK(launch(a, function("count"), {}, word));
  ASSERT_OK(set_on(b, word, 0, 4));
  EXPECT_REPORTS(is("race", {"kernel count"}));
}

TEST_P(Ordering, TheDefaultStreamOrdersOnlyBlockingStreams) {
  Pointer memory = zeros(block);
  ASSERT_OK(set_on(nullptr, memory, 1, block));
  ASSERT_OK(set_on(new_stream(blocking), memory, 2, block));
  EXPECT_SILENCE();
  ASSERT_OK(set_on(nullptr, memory, 1, block));
  ASSERT_OK(set_on(a, memory, 2, block));
  EXPECT_REPORTS(is("race", {"the default stream"}));
}

TEST_P(Ordering, DevicesRaceToo) {
  Pointer memory = zeros(block);
  use_device(1);
  Handle other = new_stream();
  Pointer copy = zeros(block);
  ASSERT_OK(copy_on(other, copy, memory, block));
  use_device(0);
  ASSERT_OK(set_on(a, memory, 1, block));
  wait(other);
  EXPECT_REPORTS(is("race"));
}

TEST_P(Ordering, HostThreadsMayOrderWorkAmongThemselves) {
  Pointer memory = zeros(block);
  const auto hand_over = [&](bool waits) {
    std::thread([&] {
      use_device(0);
      EXPECT_OK(set_on(a, memory, 1, block));
      if (waits) wait(a);
    }).join();
    EXPECT_OK(set_on(b, memory, 2, block));
  };
  hand_over(false);
  EXPECT_REPORTS(is("race"));
  hand_over(true);
  EXPECT_SILENCE();
}

TEST_P(Ordering, TheHostMayLearnFromAQueryACallbackOrAWord) {
  Pointer memory = zeros(block);
  ASSERT_OK(set_on(a, memory, 1, block));
  ASSERT_TRUE(eventually([&] { return api("StreamQuery", a) == success; }));
  ASSERT_OK(set_on(b, memory, 2, block));

  std::atomic<bool> called = false;
  void (*const signal)(void*) = [](void* flag) { *static_cast<std::atomic<bool>*>(flag) = true; };
  ASSERT_OK(api("LaunchHostFunc", b, signal, &called));
  ASSERT_TRUE(eventually([&] { return called.load(); }));
  ASSERT_OK(set_on(c, memory, 3, block));

  std::uint32_t* word = new_word();
  ASSERT_OK(write_32(c, word, 1));
  ASSERT_TRUE(eventually([&] { return std::atomic_ref(*word) == 1; }));
  ASSERT_OK(set_on(a, memory, 4, block));
  EXPECT_SILENCE();
}

TEST_P(Ordering, ACallbackThatNobodyAwaitsOrdersNothing) {
  Pointer memory = zeros(block);
  const Gate gate(*this, a);
  ASSERT_OK(set_on(a, memory, 1, block));
  ASSERT_OK(api("LaunchHostFunc", a, +[](void*) {}, nullptr));
  ASSERT_OK(set_on(b, memory, 2, block));
  gate.open();
  EXPECT_REPORTS(is("race"));
}

TEST_P(Ordering, KernelsMaySignalThroughAFlag) {
  for (const char* consumer : {"consume", "consume_by_adding"}) {
    Pointer data = zeros(4);
    Pointer flag = zeros(4);
    ASSERT_OK(launch(a, function(consumer), {}, data, flag));
    ASSERT_OK(launch(b, function("publish"), {}, data, flag));
    EXPECT_SILENCE();
    EXPECT_EQ(word_at(data), 8);
  }
}

TEST_P(Ordering, AnAtomicMaximumNeitherRacesNorOrders) {
  Pointer data = zeros(8);
  Pointer maximum = zeros(4);
  ASSERT_OK(launch(a, function("raise"), {}, data, maximum));
  ASSERT_OK(launch(b, function("raise"), {}, data + 4, maximum));
  EXPECT_SILENCE();
  EXPECT_EQ(word_at(maximum), 5);
  ASSERT_OK(launch(a, function("raise"), {}, data, maximum));
  let_run(a);
  ASSERT_OK(launch(b, function("raise"), {}, data, maximum));
  EXPECT_REPORTS(is("race", {"kernel raise", "st.global.u32"}));
}

TEST_P(Ordering, AKernelThatWorksUntilItIsCancelledHasNotStalled) {
  std::uint32_t* cancel = new_word();
  *cancel = 0;
  ASSERT_OK(launch(a, function("work_until"), {}, zeros(4), cancel));
  const std::jthread canceller([&] {
    std::this_thread::sleep_for(hang_timeout * 3 / 2);
    std::atomic_ref(*cancel).store(1);
  });
  EXPECT_SILENCE();
}

TEST_P(Ordering, AWaitFindsItsWriteAmongManyLaterOnes) {
  Pointer memory = zeros(block);
  Pointer word = zeros(4);
  ASSERT_OK(write_32(b, word, 1));
  ASSERT_OK(set_on(b, memory, 2, block));
  for (std::uint32_t number = 2; number < 200; ++number) ASSERT_OK(write_32(b, word, number));
  let_run(b);
  ASSERT_OK(wait_for_32(a, word, 1, at_least));
  ASSERT_OK(set_on(a, memory, 1, block));
  EXPECT_REPORTS(is("race"));
}

TEST_P(Ordering, GraphNodesNeedAnEdge) {
  Pointer memory = zeros(block);
  const auto run_branches = [&](bool with_edge) {
    ASSERT_OK(begin_capture(a));
    order(a, b);
    ASSERT_OK(set_on(a, memory, 1, block));
    if (with_edge) order(a, b);
    ASSERT_OK(paint(b, {memory, 0}, block));
    order(b, a);
    Handle graph = nullptr;
    ASSERT_OK(api("StreamEndCapture", a, &graph));
    Handle executable = instantiate(graph);
    for (int round = 0; round < 3; ++round) ASSERT_OK(api("GraphLaunch", executable, c));
  };
  run_branches(false);
  EXPECT_REPORTS(
      is("race", {"MemsetD8Async", "kernel paint", "in a graph launched at", "one node depend"}));
  run_branches(true);
  EXPECT_SILENCE();
}

TEST_P(Ordering, AWaitFollowsTheWriteThatEndsIt) {
  Pointer memory = zeros(block);
  Pointer word = zeros(4);
  ASSERT_OK(wait_for_32(a, word, 1, at_least));
  ASSERT_OK(set_on(a, memory, 1, block));
  ASSERT_OK(set_on(b, memory, 2, block));
  ASSERT_OK(write_32(b, word, 1));
  EXPECT_SILENCE();

  ASSERT_OK(wait_for_32(a, word, 2, at_least));
  ASSERT_OK(set_on(a, memory, 1, block));
  ASSERT_OK(write_32(b, word, 2));
  ASSERT_OK(set_on(b, memory, 2, block));
  EXPECT_REPORTS(is("race"));
}

TEST_P(Ordering, TheHostMayFillASourceBeforeItEndsAWait) {
  Pointer source = host_zeros(block);
  const Gate gate(*this, a);
  ASSERT_OK(copy_on(a, device_bytes(block), source, block));
  source[0] = 1;
  gate.open();
  EXPECT_SILENCE();
}

TEST_P(Ordering, AWaitWithNoWriterIsDiagnosed) {
  std::uint32_t* word = new_word();
  *word = 3;
  ASSERT_OK(wait_for_32(a, word, 5, at_least));
  order(a, b);
  EXPECT_EQ(api("StreamSynchronize", b), timed_out);
  EXPECT_THAT(take_reports(), ElementsAre(is("stall", {"StreamSynchronize", "StreamWaitValue32",
                                                       " 5, and it holds 3", "no value write"})));
  std::atomic_ref(*word).store(5);
  EXPECT_SILENCE();
}

// The checker forgets the clocks of old commands, unless something can still be ordered after them.
TEST_P(Ordering, AnOldPointOrdersWhatCameBeforeItAndNoMore) {
  const auto try_by = [&](std::string_view way) {
    Pointer early = zeros(block);
    Pointer late = zeros(block);
    Pointer scratch = zeros(block);
    Pointer flag = zeros(4);
    Handle event = new_event();
    const auto take_turns = [&] {
      for (int turn = 0; turn < 600; ++turn) {
        ASSERT_OK(set_on(turn % 2 == 0 ? a : b, scratch, 1, block));
        turn % 2 == 0 ? order(a, b) : order(b, a);
      }
    };
    take_turns();
    ASSERT_OK(set_on(b, early, 1, block));
    order(b, a);
    if (way == "event") {
      ASSERT_OK(api("EventRecord", event, a));
    } else {
      ASSERT_OK(way == "fill" ? set_on(a, flag, 1, 4) : write_32(a, flag, 1));
    }
    ASSERT_OK(set_on(b, late, 1, block));
    order(b, a);
    // Only the word's own history then tells of the first write.
    ASSERT_OK(way == "value write" ? write_32(a, flag, 2) : 0);
    let_run(a);
    take_turns();
    take_turns();
    ASSERT_OK(way == "event" ? api("StreamWaitEvent", c, event, 0)
                             : wait_for_32(c, flag, 1, at_least));
    ASSERT_OK(set_on(c, early, 2, block));
    ASSERT_OK(copy_on(c, early, late, block));
    EXPECT_THAT(reports(), ElementsAre(is("race", {"reads bytes"}))) << way;
  };
  try_by("event");
  try_by("value write");
  try_by("fill");
}

TEST_P(Ordering, ABrokenCaptureSaysWhereItBeganAndWhatBrokeIt) {
  const auto wait_on_other_thread = [&](int status) {
    std::thread([&] {
      use_device(0);
      EXPECT_EQ(api(is_cuda() ? "CtxSynchronize" : "DeviceSynchronize"), status);
    }).join();
  };
  Handle graph = nullptr;
  ASSERT_OK(begin_capture(a));
  wait_on_other_thread(900);
  EXPECT_EQ(api("StreamEndCapture", a, &graph), 901);
  EXPECT_REPORTS(
      is("invalid-argument", {"another thread began the capture at", "StreamBeginCapture"}),
      is("invalid-argument", {"; the capture began at", "Synchronize out of the capture"}));
  ASSERT_OK(begin_capture(a));
  EXPECT_OK(api("StreamEndCapture", a, &graph));
  wait_on_other_thread(0);
  EXPECT_SILENCE();
}

TEST_P(Ordering, AGraphThatOutlivesItsBufferIsToBeCapturedAgain) {
  const auto replay = [&](bool has_kernel, bool frees_first) {
    Pointer memory = zeros(block);
    Handle graph = nullptr;
    ASSERT_OK(begin_capture(a));
    ASSERT_OK(has_kernel ? paint(a, {memory, 0}, block) : set_on(a, memory, 1, block));
    ASSERT_OK(api("StreamEndCapture", a, &graph));
    Handle executable = instantiate(graph);
    EXPECT_OK(frees_first ? free(memory) : 0);
    EXPECT_OK(api("GraphLaunch", executable, a));
    api("StreamSynchronize", a);
    EXPECT_OK(frees_first ? 0 : free(memory));
  };
  replay(false, false);
  replay(true, false);
  EXPECT_SILENCE();
  for (const bool has_kernel : {false, true}) {
    replay(has_kernel, true);
    EXPECT_THAT(take_reports(), ElementsAre(is("use-after-free", {"capture the graph again"})));
  }
}

TEST_P(Ordering, TwoContextsDefaultStreamsHaveTwoNames) {
  if (!is_cuda()) return;
  Pointer memory = zeros(block);
  Handle context = nullptr;
  ASSERT_OK(set_on(nullptr, memory, 1, block));
  ASSERT_OK(api("CtxCreate_v2", &context, 0, 0));
  ASSERT_OK(set_on(nullptr, memory, 2, block));
  ASSERT_OK(api("CtxDestroy", context));
  EXPECT_REPORTS(is("race", {"default stream of context", "default stream of device 0"}));
}

TEST_P(Ordering, ARisingNumberCanSkipAnEqualityWait) {
  const auto exchange = [&](unsigned condition) {
    Pointer words = zeros(16);
    for (std::uint32_t number = 1; number <= 2; ++number) {
      ASSERT_OK(write_32(a, words, number));
      ASSERT_OK(wait_for_32(a, words + 8, number, condition));
      ASSERT_OK(write_32(b, words + 8, number));
      ASSERT_OK(wait_for_32(b, words, number, condition));
      // Lucky timing hides the fault, and keeps this test from hanging on it.
      let_run(a);
      let_run(b);
    }
  };
  exchange(equal);
  EXPECT_THAT(reports(), AllOf(Not(IsEmpty()), Each(is("lost-wakeup", {"replace that with 2"}))));
  exchange(at_least);
  EXPECT_SILENCE();
}

}  // namespace
}  // namespace pitchwise::testing
