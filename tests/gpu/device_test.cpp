// The native API on "cuda:0". The conformance suite has the shapes; the host touches no device
// memory here, so these hold for a card too.

#include <pitchwise/pitchwise.hpp>
#include <thread>

#include "check/races.hpp"
#include "driver/sample_ptx.hpp"
#include "gpu/native_fixture.hpp"
#include "support/refusal.hpp"

namespace pitchwise::testing {
namespace {

using ::testing::ElementsAre;
using ::testing::HasSubstr;

ON_DRIVERS(Gpu, 0);

TEST_P(Gpu, TellsItsNameAndWhetherACpuDoesTheWork) {
  EXPECT_EQ(device.name(), "cuda:0");
  EXPECT_EQ(device.info().software, is_drop_in());
  EXPECT_TRUE(Device::open("cpu").info().software);
  const Buffer buffer = device.allocate<char>({1 << 22}, {.label = "cache"});
  EXPECT_LE(device.memory_free(), device.memory_size() - (1 << 22));
  EXPECT_EQ(buffer_at(buffer.data()).value_or(BufferInfo{}).device, "cuda:0");
}

TEST_P(Gpu, RefusesWhatItCannotDo) {
  using enum ErrorCode;
  EXPECT_TRUE(refuses([] { return Device::open("cuda:999"); }, invalid_value, "the driver has"));
  EXPECT_TRUE(refuses([] { return Device::open("cuda:x"); }, invalid_value, "a GPU is cuda:N"));
  EXPECT_TRUE(
      refuses([&] { return device.allocate<char>({std::size_t{1} << 45}); }, out_of_memory, ""));
  EXPECT_TRUE(refuses([&] { return device.load("nonsense"); }, invalid_module, "CUDA_ERROR_"));
  EXPECT_TRUE(refuses([&] { return device.adopt_stream(handle(2)); }, invalid_value, "one thread"));
  const Buffer frame = device.allocate<Word>({4, 10}, {.label = "frame"});
  const View tall{frame.as<Word>(), {5, 8}, {40, 4}};
  EXPECT_TRUE(refuses([&] { stream.fill(tall, Word{0}); }, out_of_bounds,
                      "row 4 of the destination ends 32 bytes past \"frame\""));
  const Device cpu = Device::open("cpu");
  EXPECT_TRUE(refuses([&] { cpu.stream().fill(frame, Word{0}); }, not_supported, "is on a GPU"));
  EXPECT_TRUE(refuses([&] { return cpu.stream().native_handle(); }, not_supported, "not a GPU's"));
  EXPECT_TRUE(refuses([&] { return cpu.adopt_stream(nullptr); }, not_supported, "not a GPU"));
  fail_next("cuLaunchKernel", 999);
  EXPECT_TRUE(refuses([&] { stream.fill(frame, Word{0}); }, driver_failure, "CUDA_ERROR_UNKNOWN"));
}

TEST_P(Gpu, CopiesAndFillsBetweenAllKindsOfMemory) {
  const Words words = counting(3000);
  Words expected(words.rbegin(), words.rend());
  std::fill_n(&expected[5], 100, 7);
  for (const Memory from : {Memory::device, Memory::array, Memory::managed, Memory::pinned}) {
    for (const Memory to : {Memory::device, Memory::array, Memory::managed, Memory::pinned}) {
      const Buffer target = device.allocate<Word>({3000}, {.memory = to});
      stream.copy({upload(words, from).flip(0), target});
      stream.fill(target.slice({5, 105}), Word{7});
      EXPECT_EQ(download(target), expected);
    }
  }
}

TEST_P(Gpu, OffsetsHaveSixtyFourBits) {
  constexpr std::ptrdiff_t far = (std::ptrdiff_t{1} << 32) + 4;
  const Buffer huge = device.allocate<char>({far + 4096}, {.memory = Memory::managed});
  const View rows{huge.as<Word>(), {2, 100}, {far, 4}};
  const Buffer packed = upload(counting(200));
  stream.copy({View{packed.as<Word>(), {2, 100}}, rows});
  stream.fill(rows.slice({}, {0, 1}), Word{0});
  stream.wait();
  const Word* second = huge.as<Word>() + (far / 4);
  EXPECT_THAT((std::array{huge.as<Word>()[99], second[0], second[99]}), ElementsAre(100, 0, 200));
}

TEST_P(Gpu, APlanUploadsItsTableOnceAndRunsOnOtherBasesAndStreams) {
  const Words words = counting(2000);
  const Buffer from = upload(words);
  const Buffer first = device.allocate<Word>({2000});
  const Plan plan(reversing(from, first), {from.data(), first.as<Word>()});
  std::size_t uploads = 0;
  for (const Stream& on : {stream, stream, device.stream()}) {
    const Buffer to = device.allocate<Word>({2000});
    const DriverCalls calls;
    on.copy(plan, {from.data(), to.as<Word>()});
    on.wait();
    EXPECT_EQ(calls.of("cuLaunchKernel"), 1U);
    uploads += calls.of("cuMemcpy");
    EXPECT_EQ(download(to), Words(words.rbegin(), words.rend()));
  }
  EXPECT_EQ(uploads, 1U);
}

TEST_P(Gpu, APlanChecksEachRunAgainstTheAllocationsOfThatRun) {
  const Buffer from = upload(counting(2000));
  const Buffer to = device.allocate<Word>({2000});
  const Plan plan(reversing(from, to), {from.data(), to.as<Word>()});
  stream.copy(plan);
  const Buffer small = device.allocate<Word>({1999}, {.label = "small"});
  EXPECT_TRUE(refuses([&] { stream.copy(plan, {from.data(), small.as<Word>()}); },
                      ErrorCode::out_of_bounds, "the destination", 0));
  Words pageable(2000);
  stream.copy(plan, {to.data(), pageable.data()});
  stream.copy(plan, {to.data(), to.as<Word>()});
  EXPECT_EQ(download(to), counting(2000));
  EXPECT_EQ(pageable, counting(2000));
}

TEST_P(Gpu, AGraphOfItsMemoryIsRefusedByASoftwareDevice) {
  const Buffer buffer = upload({1});
  const Graph graph = stream.capture([&] { stream.fill(buffer, Word{2}); });
  EXPECT_TRUE(refuses([&] { Device::open("cpu").stream().launch(graph); }, ErrorCode::not_supported,
                      "is on a GPU"));
}

TEST_P(Gpu, WaitsForWordsAndChangesThemWhereverTheyLie) {
  for (const Memory memory : {Memory::device, Memory::managed, Memory::pinned}) {
    const Buffer buffer = upload({0, 0, 0, 0}, memory);
    Word* flag = buffer.as<Word>();
    auto* wide = buffer.as<std::uint64_t>() + 1;
    const Stream waiter = device.stream();
    waiter.wait_until(flag, Until::equal, 0x13);
    waiter.wait_until(flag, Until::at_least, 0x10, 0xf0);
    waiter.wait_until(wide, Until::common_bit, std::uint64_t{1} << 33);
    waiter.write(flag + 1, 5);
    waiter.write(flag + 1, 6, Update::bit_and);
    EXPECT_FALSE(waiter.idle());
    stream.write(wide, std::uint64_t{3} << 32);
    stream.write(flag, 0x10, Update::add);
    stream.fence();
    stream.write(flag, 3, Update::bit_or);
    waiter.wait();
    EXPECT_THAT(download(buffer), ElementsAre(0x13, 4, 0, 3));
  }
}

TEST_P(Gpu, PageableMemoryAndHostFunctionsKeepTheirPlaceWithoutBlockingTheCaller) {
  const Buffer buffer = upload({1});
  Word gate = 0;
  Word source = 2;
  Word result = 0;
  stream.wait_until(&gate, Until::equal, 1);
  stream.call([&] { source += 10; });
  stream.copy({View{&source, {1}}, buffer});
  stream.write(buffer.as<Word>(), 100, Update::add);
  stream.copy({buffer, View{&result, {1}}});
  stream.call([] { throw std::logic_error("mine"); });
  source = 3;
  std::atomic_ref(gate).store(1);
  EXPECT_THROW(stream.wait(), std::logic_error);
  EXPECT_EQ(result, 113U);
}

TEST_P(Gpu, ACopyWithinPinnedMemoryDoesNotBlockTheCaller) {
  const Buffer from = upload({1, 2}, Memory::pinned);
  const Buffer to = upload({0, 0}, Memory::pinned);
  const Plan plan(reversing(from.slice({0, 1}), to.slice({0, 1})));
  for (int run = 0; run < 3; ++run) {
    const Buffer gate = upload({0}, Memory::pinned);
    stream.wait_until(gate.as<Word>(), Until::equal, 1);
    const DriverCalls calls;
    run == 0 ? stream.copy({from, to}) : stream.copy(plan);
    EXPECT_EQ(calls.of("cuMemcpy"), 0U);
    ++*from.as<Word>();
    std::atomic_ref(*gate.as<Word>()).store(1);
    stream.wait();
    EXPECT_EQ(*to.as<Word>(), *from.as<Word>());
  }
}

TEST_P(Gpu, NothingIsFreedOnceTheDriverMayBeShuttingDown) {
  GTEST_FLAG_SET(death_test_style, "threadsafe");
  const auto leave = [&] {
    static std::optional<Buffer> late;
    // In place of the driver's own handler, which is registered as early.
    std::atexit([] {
      const DriverCalls calls;
      late.reset();
      std::this_thread::sleep_for(std::chrono::milliseconds(100));
      std::_Exit(static_cast<int>(calls.of("cuMemFree")));
    });
    late = device.allocate<Word>({1});
    for (int count = 0; count < 20; ++count) static_cast<void>(device.allocate<Word>({1}));
    std::exit(1);
  };
  EXPECT_EXIT(leave(), ::testing::ExitedWithCode(0), "");
}

TEST_P(Gpu, EventsOrderStreamsOfBothKindsOfDevice) {
  const Buffer host = upload({0, 0}, Memory::pinned);
  const Buffer buffer = upload({0});
  const Stream cpu = Device::open("cpu").stream();
  const Stream second = device.stream();
  const Event start = stream.mark();
  cpu.wait_until(host.as<Word>(), Until::equal, 1);
  cpu.write(host.as<Word>() + 1, 41);
  stream.after(cpu.mark());
  stream.copy({host.slice({1, 2}), buffer});
  second.after(stream.mark());
  second.write(buffer.as<Word>(), 1, Update::add);
  second.copy({buffer, host.slice({1, 2})});
  const Event end = second.mark();
  cpu.after(end);
  cpu.write(host.as<Word>() + 1, 100, Update::add);
  EXPECT_FALSE(end.reached());
  std::atomic_ref(*host.as<Word>()).store(1);
  cpu.wait();
  EXPECT_EQ(host.as<Word>()[1], 142U);
  EXPECT_GT(end.since(start).count(), 0);
}

TEST_P(Gpu, TheCheckerFollowsEventsBetweenBothKindsOfDevice) {
  const Checker checker;
  const Stream on_cpu = Device::open("cpu").stream();
  const Buffer on_card = device.allocate<int>({64});
  std::vector<int> pageable(64);
  std::vector<int> result(64);
  const View middle{pageable.data(), {64}};
  for (int round = 1; round <= 20; ++round) {
    on_cpu.fill(middle, round);
    stream.after(on_cpu.mark());
    stream.copy({.from = middle, .to = on_card});
    stream.copy({.from = on_card.flip(0), .to = middle});
    stream.copy({.from = on_card, .to = middle});
    on_cpu.after(stream.mark());
    on_cpu.copy({.from = middle, .to = View{result.data(), {64}}});
  }
  on_cpu.wait();
  EXPECT_THAT(result, ::testing::Each(20));
  for (const Finding& finding : checker.findings()) ADD_FAILURE() << finding.text;
}

TEST_P(Gpu, AnEventBetweenTheKindsOfDeviceOrdersOnlyItsOwnStreams) {
  const Device cpu = Device::open("cpu");
  const Buffer on_card = device.allocate<int>({16});
  for (const bool gpu_follows : {true, false}) {
    const Checker checker;
    const Stream a = cpu.stream();
    const Stream b = cpu.stream();
    const Buffer shared = cpu.allocate<int>({16});
    allow_races(shared.data(), 16 * sizeof(int));
    stream.fill(on_card, 0);
    if (!gpu_follows) a.after(stream.mark());
    a.fill(shared, 1);
    if (gpu_follows) stream.after(a.mark());
    std::this_thread::sleep_for(std::chrono::milliseconds(20));  // the order does not depend on it
    b.fill(shared, 2);
    b.wait();
    a.wait();
    stream.wait();
    EXPECT_THAT(checker.findings(),
                ::testing::ElementsAre(::testing::Field(&Finding::kind, "race")));
  }
}

// Over the drop-in, all three take the one runtime's lock, and the first two also the back end's
// mutexes.
TEST_P(Gpu, NativeCallsCCallsAndTheDriversOwnRunSideBySide) {
  constexpr int rounds = 200;
  const Buffer buffer = device.allocate<int>({64});
  const Spans blocks(on_device(Bytes(8000, 1)), device_bytes(8000), 500, 16);
  Pointer own = device_bytes(64);
  const std::array streams{new_stream(), new_stream()};
  const std::jthread c_calls([&] {
    for (int round = 0; round < rounds; ++round) EXPECT_OK(blocks.submit(streams[0]));
  });
  const std::jthread driver_calls([&] {
    for (int round = 0; round < rounds; ++round) {
      EXPECT_OK(set_on(streams[1], own, 1, 64));
      EXPECT_OK(api("StreamSynchronize", streams[1]));
    }
  });
  const std::jthread waiter([&] {
    for (int round = 0; round < rounds; ++round) stream.wait();
  });
  std::vector<int> result(64);
  for (int round = 1; round <= rounds; ++round) stream.fill(buffer, round);
  stream.copy({.from = buffer, .to = View{result.data(), {64}}});
  stream.wait();
  EXPECT_THAT(result, ::testing::Each(rounds));
}

TEST_P(Gpu, LaunchesKernelsDirectlyAndInGraphsWithBranches) {
  const Module module = device.load(sample_ptx);
  const Kernel add = module.kernel("add");
  const Buffer sums = upload({0, 0});
  Graph graph(device);
  const auto adding = [&](std::size_t index, Word amount) {
    return [&, index, amount](const Stream& node) {
      node.launch(add, {.grid = 2, .block = 32}, sums.as<Word>() + index, amount);
    };
  };
  const auto left = graph.add(adding(0, 1));
  const auto right = graph.add(adding(1, 2));
  graph.add([&](const Stream& node) { node.copy({sums.flip(0), sums}); }, {left, right});
  stream.launch(graph);
  stream.launch(graph);
  adding(0, 10)(stream);
  EXPECT_THAT(download(sums), ElementsAre(192 + 640, 192));
  stream.launch(module.kernel("step"), {.block = 4});
  EXPECT_THAT(download(View{module.global("total").as<Word>(), {1}}), ElementsAre(52));
  EXPECT_TRUE(refuses([&] { stream.launch(add, {}, 1); }, ErrorCode::invalid_value, "2"));
}

TEST_P(Gpu, AllocatesInAStreamsOrder) {
  const Buffer first = stream.allocate<Word>({100});
  stream.fill(first, Word{1});
  stream.free(first);
  const Buffer second = stream.allocate<Word>({100});
  EXPECT_EQ(second.data(), first.data());
  stream.fill(second, Word{2});
  EXPECT_EQ(download(second), Words(100, 2));
}

TEST_P(Gpu, DroppingAPinnedRangeUnregistersItThoughAGraphUsesIt) {
  Words words(4096);
  const View view{words.data(), {words.size()}};
  std::optional pinned = device.pin(view);
  const Graph graph = stream.capture([&] { stream.fill(view, Word{3}); });
  stream.launch(graph);
  const DriverCalls calls;
  pinned.reset();
  EXPECT_EQ(calls.of("cuMemHostUnregister"), 1U);
  EXPECT_EQ(words, Words(4096, 3));
  EXPECT_TRUE(refuses([&] { stream.launch(graph); }, ErrorCode::invalid_state, "handed back"));
}

TEST_P(Gpu, AdoptsTheCallersContextStreamAndPointers) {
  const Device adopted = Device::adopt_context(nullptr);
  Handle own = new_stream();
  const Stream ours = adopted.adopt_stream(own);
  EXPECT_EQ(ours.native_handle(), own);
  Pointer memory = device_bytes(1 << 21);
  const View view{memory, {4}};
  const Bytes tail{8, 9};
  EXPECT_OK(set_on(own, memory, 1, 4));
  ours.fill(view.slice({1, 4}), std::uint8_t{2});
  ours.copy({View{tail.data(), {2}}, view.slice({2, 4})});
  EXPECT_OK(set_on(own, memory + 3, 4, 1));
  EXPECT_OK(api("StreamSynchronize", own));
  EXPECT_THAT(read(memory, 4), ElementsAre(1, 2, 8, 4));
  EXPECT_TRUE(refuses([&] { ours.fill(View{memory, {(1 << 21) + 1}}, std::uint8_t{0}); },
                      ErrorCode::out_of_bounds, "1 bytes past"));
  ours.wait();
}

TEST_P(Gpu, ThreadsShareAPlanAndRunFarAheadOfTheirStreams) {
  const Words words = counting(500);
  const Buffer from = upload(words);
  const Buffer first = device.allocate<Word>({500});
  const Plan plan(reversing(from, first), {from.data(), first.as<Word>()});
  const Buffer gate = upload({0}, Memory::pinned);
  const auto work = [&](const Stream& own, const Buffer& to) {
    own.wait_until(gate.as<Word>(), Until::equal, 1);
    for (int round = 0; round < 300; ++round) own.copy(plan, {from.data(), to.as<Word>()});
  };
  const Buffer second = device.allocate<Word>({500});
  {
    const std::jthread other(work, device.stream(), second);
    work(stream, first);
  }
  std::atomic_ref(*gate.as<Word>()).store(1);
  device.wait();
  EXPECT_EQ(download(first), Words(words.rbegin(), words.rend()));
  EXPECT_EQ(download(second), download(first));
}

TEST(GpuExplanation, NamesTheEngineForEachRoute) {
  std::vector<char> memory(std::size_t{2} * 64 * 4096);
  const View both{memory.data(), {2 * 64, 4096}};
  const Plan plan(reversing(both.slice({0, 64}), both.slice({64, 128})));
  EXPECT_THAT(explain_on_gpu(plan, Memory::pinned, Memory::device), HasSubstr("at most 12 SMs"));
  EXPECT_THAT(explain_on_gpu(plan, Memory::device, Memory::device),
              HasSubstr("kernel    64 regions"));
  EXPECT_THAT(explain_on_gpu(plan, std::nullopt, Memory::device),
              HasSubstr("cannot reach pageable"));
  EXPECT_THAT(explain_on_gpu(plan, Memory::device, Memory::device, {.engine = GpuEngine::driver}),
              HasSubstr("driver    64 regions"));
}

}  // namespace
}  // namespace pitchwise::testing
