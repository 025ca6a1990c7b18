// Order between streams and with the host; events, host functions and value operations.
#include <sys/mman.h>
#include <sys/wait.h>

#include <filesystem>
#include <future>
#include <thread>

#include "driver/driver.hpp"

namespace pitchwise::testing {
namespace {

using abi::MemoryOperation;

class Streams : public Driver {
 protected:
  bool is_done(Handle stream) const {
    const int code = api("StreamQuery", stream);
    EXPECT_THAT(code, ::testing::AnyOf(success, not_ready));
    return code == success;
  }

  // `function` must outlive the call.
  int call_on(Handle stream, std::function<void()>& function) const {
    return api(
        "LaunchHostFunc", stream,
        +[](void* data) { (*static_cast<std::function<void()>*>(data))(); }, &function);
  }

  // Whether `action` returns while the stream is held up. If not, it must once that is over.
  bool returns_at_once(Handle stream, const std::function<int()>& action, bool expected) const {
    const Gate gate(*this, stream);
    auto done = std::async(std::launch::async, [&] {
      use_device(0);
      return action();
    });
    const std::chrono::milliseconds limit = expected ? patience() : std::chrono::milliseconds(20);
    const bool returned = done.wait_for(limit) == std::future_status::ready;
    gate.open();
    EXPECT_OK(done.get());
    EXPECT_OK(api("StreamSynchronize", stream));
    return returned;
  }

  template <class T>
  T* pinned_word(T value) const {
    T* word = reinterpret_cast<T*>(pinned_bytes(sizeof(T)));
    *word = value;
    return word;
  }
};

TEST_P(Streams, WorkProceedsWithNoCallFromTheHost) {
  auto* word = pinned_word<std::uint32_t>(0);
  Handle stream = new_stream();
  Pointer memory = device_bytes(8);
  for (std::uint32_t round = 1; round < 20; ++round) {
    ASSERT_OK(set_on(stream, memory, 1, 8));
    ASSERT_OK(api("StreamWriteValue32", stream, word, round, 0));
    ASSERT_TRUE(eventually([&] { return std::atomic_ref(*word) == round; }));
  }
}

TEST_P(Streams, TheLegacyStreamIsOrderedWithBlockingOnes) {
  Pointer memory = device_bytes(8);
  const auto passes = [&](Handle held, Handle other) {
    const Gate gate(*this, held);
    EXPECT_OK(set_on(other, memory, 0, 8));
    Handle event = new_event();
    EXPECT_OK(api("EventRecord", event, other));
    const auto start = std::chrono::steady_clock::now();
    const bool unordered = held != nullptr && other != nullptr;
    bool reached = false;
    eventually([&] {
      reached = api("EventQuery", event) == success;
      return reached || (!unordered &&
                         std::chrono::steady_clock::now() - start > std::chrono::milliseconds(20));
    });
    gate.open();
    EXPECT_OK(synchronize());
    return reached;
  };
  Handle own = handle(2);
  EXPECT_FALSE(passes(new_stream(blocking), nullptr));
  EXPECT_FALSE(passes(nullptr, new_stream(blocking)));
  EXPECT_FALSE(passes(own, nullptr));
  EXPECT_FALSE(passes(nullptr, own));
  EXPECT_TRUE(passes(new_stream(blocking), new_stream(blocking)));
  EXPECT_TRUE(passes(new_stream(non_blocking), handle(1)));
  EXPECT_TRUE(passes(handle(1), new_stream(non_blocking)));
}

TEST_P(Streams, EachThreadHasItsOwnDefaultStream) {
  const char* query = is_cuda() ? "cuStreamQuery_ptsz" : "hipStreamQuery_spt";
  const Gate gate(*this, handle(2));
  EXPECT_EQ(call(query, nullptr), not_ready);
  std::thread([&] {
    use_device(0);
    EXPECT_OK(call(query, nullptr));
  }).join();
}

TEST_P(Streams, TheHostWaitsWhereTheVendorSays) {
  Bytes pageable_bytes(64);
  Pointer pageable = pageable_bytes.data();
  Pointer pinned = pinned_bytes(64);
  Pointer device = device_bytes(64);
  struct Case {
    const char* route;
    Pointer to, from;
    bool plain_returns, async_returns;
  };
  for (const Case& c : {Case{"pageable to device", device, pageable, false, true},
                        Case{"pinned to device", device, pinned, false, true},
                        Case{"device to pageable", pageable, device, false, false},
                        Case{"device to pinned", pinned, device, false, true},
                        Case{"device to device", device, device + 32, true, true},
                        Case{"pinned to pinned", pinned, pinned + 32, false, false}}) {
    EXPECT_EQ(returns_at_once(
                  nullptr, [&] { return copy(c.to, c.from, 32); }, c.plain_returns),
              c.plain_returns)
        << c.route;
    EXPECT_EQ(returns_at_once(
                  nullptr, [&] { return copy_on(nullptr, c.to, c.from, 32); }, c.async_returns),
              c.async_returns)
        << c.route;
  }
  EXPECT_TRUE(returns_at_once(nullptr, [&] { return api("MemsetD8", device, 0, 8); }, true));
  EXPECT_FALSE(returns_at_once(nullptr, [&] { return api("MemsetD8", pinned, 0, 8); }, false));
}

TEST_P(Streams, APageableSourceIsFreeWhenTheCallReturns) {
  for (const std::size_t size : {std::size_t{100}, std::size_t{1} << 20}) {
    Handle stream = new_stream();
    Pointer memory = device_bytes(size);
    const bool stages = is_cuda() || size == 100;
    const auto upload = [&] {
      Bytes bytes(size, 1);
      const int code = copy_on(stream, memory, bytes.data(), size);
      std::ranges::fill(bytes, 2);
      return code;
    };
    EXPECT_EQ(returns_at_once(stream, upload, stages), stages);
    EXPECT_EQ(read(memory, size), Bytes(size, 1));
  }
}

TEST_P(Streams, EventsOrderAndTime) {
  Handle first = new_stream();
  Handle second = new_stream();
  Handle start = new_event();
  Handle end = new_event();
  float milliseconds = 0;
  EXPECT_OK(api("EventQuery", end));
  EXPECT_EQ(api("EventElapsedTime", &milliseconds, start, end), invalid_handle);
  ASSERT_OK(api("EventRecord", start, first));
  const Gate gate(*this, first);
  ASSERT_OK(api("EventRecord", end, first));
  ASSERT_OK(api("StreamWaitEvent", second, end, 0));
  EXPECT_EQ(api("EventElapsedTime", &milliseconds, start, end), not_ready);
  std::this_thread::sleep_for(std::chrono::milliseconds(10));
  EXPECT_FALSE(is_done(second));
  gate.open();
  ASSERT_OK(api("StreamSynchronize", second));
  ASSERT_OK(api("EventElapsedTime", &milliseconds, start, end));
  EXPECT_GE(milliseconds, 10);

  Handle untimed = new_event(2);
  ASSERT_OK(api("EventRecord", untimed, first));
  EXPECT_EQ(api("EventElapsedTime", &milliseconds, start, untimed), invalid_handle);
  EXPECT_EQ(either("EventCreate", "EventCreateWithFlags", &untimed, 4), invalid_value);
}

TEST_P(Streams, BlockedHostFunctionsHoldUpOnlyTheirStreams) {
  std::promise<void> release;
  std::function<void()> block = [released = release.get_future().share()] { released.wait(); };
  for (int i = 0; i < 20; ++i) ASSERT_OK(call_on(new_stream(), block));
  Handle stream = new_stream();
  int code = success;
  std::function<void()> wait_inside = [&] { code = api("StreamSynchronize", stream); };
  ASSERT_OK(call_on(stream, wait_inside));
  struct Seen {
    Handle stream;
    int status;
  } seen{nullptr, -1};
  ASSERT_OK(api(
      "StreamAddCallback", stream,
      +[](Handle of, int status, void* data) { *static_cast<Seen*>(data) = {of, status}; }, &seen,
      0));
  ASSERT_OK(api("StreamSynchronize", stream));
  EXPECT_EQ(code, not_permitted);
  EXPECT_EQ(std::pair(seen.stream, seen.status), std::pair(stream, 0));
  release.set_value();
  ASSERT_OK(synchronize());
}

TEST_P(Streams, OfTwoFreesThatWaitTogetherOneIsRefused) {
  std::function<void()> delay = [] { std::this_thread::sleep_for(std::chrono::milliseconds(20)); };
  Pointer memory = device_bytes(8);
  ASSERT_OK(call_on(new_stream(), delay));
  auto other = std::async(std::launch::async, [&] { return free(memory); });
  const int code = free(memory);
  EXPECT_EQ(code + other.get(), invalid_value);
}

TEST_P(Streams, BadHandlesAndFlagsLeaveTheDeviceUsable) {
  Handle stream = new_stream();
  Handle event = new_event();
  Pointer memory = device_bytes(8);
  EXPECT_EQ(api("StreamSynchronize", event), context_destroyed);
  EXPECT_EQ(api("EventRecord", stream, stream), invalid_handle);
  EXPECT_EQ(api("EventSynchronize", nullptr), invalid_handle);
  EXPECT_EQ(api("StreamWaitEvent", stream, event, 2), invalid_value);
  EXPECT_EQ(api("StreamCreateWithPriority", &stream, 2, 0), invalid_value);
  EXPECT_EQ(api("StreamDestroy", nullptr), invalid_handle);
  EXPECT_EQ(api("LaunchHostFunc", stream, nullptr, nullptr), invalid_value);
  {
    const Gate gate(*this, stream);
    ASSERT_OK(set_on(stream, memory, 5, 8));
    ASSERT_OK(api("EventRecord", event, stream));
    ASSERT_OK(api("EventDestroy", event));
    ASSERT_OK(api("StreamDestroy", stream));
  }
  EXPECT_EQ(api("StreamDestroy", stream), context_destroyed);
  EXPECT_EQ(set_on(stream, memory, 6, 8), context_destroyed);
  EXPECT_EQ(api("EventDestroy", event), is_cuda() ? invalid_handle : context_destroyed);
  EXPECT_EQ(api("StreamWaitEvent", junk(), new_event(), 0),
            is_cuda() ? context_destroyed : invalid_handle);
  unsigned flags = 0;
  EXPECT_EQ(api("StreamGetFlags", nullptr, &flags), is_cuda() ? success : invalid_value);
  if (is_cuda()) {
    constexpr unsigned no_barrier = 1;
    EXPECT_EQ(call("cuStreamWriteValue32_v2", nullptr, memory, 0x05050505, no_barrier),
              invalid_value);
    EXPECT_OK(call("cuStreamWriteValue32", nullptr, memory, 0x05050505, no_barrier));
  }
  ASSERT_OK(synchronize());
  EXPECT_EQ(read(memory, 8), Bytes(8, 5)) << "a destroyed stream finishes its work";
}

TEST_P(Streams, EachConditionHoldsOutAndGivesWay) {
  struct Case {
    unsigned flags;
    std::uint64_t value, holds_out, gives_way;
  };
  const auto check = [&]<class T>(T ones) {
    const T top = ones - (ones >> 1);
    // CUDA's counters may wrap; HIP's do not.
    const Case wrapping = is_cuda() ? Case{0, ones - 1, ones - 2, 3} : Case{0, ones - 1, 3, ones};
    for (const Case& c : {Case{0, 7, 6, 7}, wrapping, Case{1, top + 5, 5, top + 5},
                          Case{2, top, 1, top + 1}, Case{3, ones >> 1, top, 1}}) {
      T* word = pinned_word(static_cast<T>(c.holds_out));
      Handle stream = new_stream();
      ASSERT_OK(api("StreamWaitValue" + std::to_string(8 * sizeof(T)), stream, word, c.value,
                    c.flags, ones));
      EXPECT_FALSE(is_done(stream)) << c.flags;
      auto* after = pinned_word<std::uint32_t>(0);
      ASSERT_OK(api("StreamWriteValue32", stream, after, 1, 0));
      std::this_thread::sleep_for(std::chrono::milliseconds(2));
      EXPECT_EQ(std::atomic_ref(*after), 0U) << c.flags;
      std::atomic_ref(*word).store(static_cast<T>(c.gives_way));
      EXPECT_TRUE(eventually([&] { return std::atomic_ref(*after) == 1; })) << c.flags;
    }
  };
  check(~std::uint32_t{0});
  check(~std::uint64_t{0});
  if (is_cuda()) return;
  Handle stream = new_stream();
  ASSERT_OK(api("StreamWaitValue32", stream, pinned_word<std::uint32_t>(0xff05), 5, equal, 0xff));
  EXPECT_OK(api("StreamSynchronize", stream));
}

// Cases O5 and O7.
TEST_P(Streams, AWaitIsReleasedByAStreamThatIsCreatedLater) {
  Pointer word = device_copy_of(Bytes(4, 0));
  Handle waiting = new_stream();
  ASSERT_OK(wait_for_32(waiting, word, 1, equal));
  Handle writing = new_stream();
  ASSERT_OK(api("StreamWriteValue32", writing, word, 1, 0));
  ASSERT_OK(api("StreamWriteValue32", writing, word, 2, 0));
  EXPECT_OK(api("StreamSynchronize", waiting));
  EXPECT_OK(api("StreamSynchronize", writing));
}

TEST_P(Streams, AnotherProcessReleasesAWait) {
  auto* word = static_cast<std::uint32_t*>(
      mmap(nullptr, 4096, PROT_READ | PROT_WRITE, MAP_SHARED | MAP_ANONYMOUS, -1, 0));
  ASSERT_OK(either("MemHostRegister", "HostRegister", word, 4096, 2));
  Handle stream = new_stream();
  ASSERT_OK(wait_for_32(stream, word, 1, at_least));
  const pid_t child = fork();
  if (child == 0) {
    const int code = api("StreamSynchronize", stream);
    std::this_thread::sleep_for(std::chrono::milliseconds(10));
    *word = 1;
    _exit(code);
  }
  EXPECT_OK(api("StreamSynchronize", stream));
  int status = 0;
  waitpid(child, &status, 0);
  EXPECT_EQ(status, not_initialized << 8) << "the child cannot use the driver, as with a real one";
  ASSERT_OK(either("MemHostUnregister", "HostUnregister", word));
  munmap(word, 4096);
}

TEST_P(Streams, ThousandsOfThemShareAFewThreads) {
  auto* words = reinterpret_cast<std::uint32_t*>(pinned_bytes(4 * std::size_t{2000}));
  std::vector<Handle> streams;
  for (std::size_t i = 0; i < 2000; ++i) {
    streams.push_back(new_stream());
    ASSERT_OK(i % 2 == 0 ? wait_for_32(streams[i], words + i, 1, equal)
                         : api("StreamWriteValue32", streams[i], words + i, 7, 0));
  }
  for (std::size_t i = 1; i < 2000; i += 2) {
    ASSERT_TRUE(eventually([&] { return std::atomic_ref(words[i]) == 7; }));
  }
  const std::filesystem::directory_iterator threads("/proc/self/task");
  EXPECT_LT(std::distance(threads, {}), 100 + std::thread::hardware_concurrency());
  for (std::size_t i = 0; i < 2000; i += 2) std::atomic_ref(words[i]).store(1);
  EXPECT_OK(synchronize());
}

TEST_P(Streams, ALongQueueNeverHoldsUpTheHostThatMustReleaseIt) {
  Handle stream = new_stream();
  Pointer memory = device_bytes(1);
  {
    const Gate gate(*this, stream);
    for (int i = 0; i <= 20'000; ++i)
      ASSERT_OK(set_on(stream, memory, static_cast<unsigned char>(i), 1));
  }
  ASSERT_OK(api("StreamSynchronize", stream));
  EXPECT_EQ(read(memory, 1), Bytes{20'000 % 256});
}

ON_DRIVERS(Streams, 0, 5, 6, 7);

using BatchedValues = Streams;

MemoryOperation operation(unsigned type, const void* word, std::uint64_t value,
                          unsigned flags = 0) {
  return {.waitValue = {type, reinterpret_cast<std::uintptr_t>(word), value, flags, 0}};
}

TEST_P(BatchedValues, RunInOrderOrNotAtAll) {
  auto* small = pinned_word<std::uint32_t>(0);
  auto* large = pinned_word<std::uint64_t>(0);
  Handle stream = new_stream();
  // The upper half of a 32-bit value is whatever the caller left there.
  std::vector operations{operation(MemoryOperation::write_32, small, 0xabcd'0000'0001),
                         operation(MemoryOperation::wait_32, small, 0x1234'0000'0001, equal),
                         operation(MemoryOperation::write_64, large, 1UL << 40),
                         operation(MemoryOperation::wait_64, junk(), 0)};
  const auto submit = [&](std::size_t count, unsigned flags = 0) {
    return api("StreamBatchMemOp", stream, count, operations.data(), flags);
  };
  EXPECT_EQ(submit(4), invalid_value);
  EXPECT_EQ(submit(0), invalid_value);
  EXPECT_EQ(submit(3, 1), invalid_value);
  ASSERT_OK(synchronize());
  EXPECT_EQ(*small, 0U);
  ASSERT_OK(submit(3));
  ASSERT_OK(synchronize());
  EXPECT_EQ(std::pair(*small, *large), std::pair(1U, 1UL << 40));

  operations.assign(257, operations.front());
  EXPECT_EQ(submit(256), is_cuda() ? invalid_value : success);
  EXPECT_EQ(submit(257), invalid_value);
  EXPECT_EQ(wait_for_32(stream, reinterpret_cast<char*>(large) + 1, 0, equal), invalid_value);
  EXPECT_EQ(wait_for_32(stream, small, 0, 4), invalid_value);
  EXPECT_OK(synchronize());
}

TEST_P(BatchedValues, FlushesBarriersAndReductionsAreCudas) {
  auto* word = pinned_word<std::uint64_t>(0xffff'ffff);
  const auto reduce = [&](unsigned by, unsigned type, std::uint64_t value) {
    return MemoryOperation{.atomicReduction = {MemoryOperation::reduction, 0, by, type,
                                               reinterpret_cast<std::uintptr_t>(word), value, 0}};
  };
  const std::array operations{
      MemoryOperation{.memoryBarrier = {MemoryOperation::flush_remote_writes, 0}},
      MemoryOperation{.memoryBarrier = {MemoryOperation::barrier, 1}},
      reduce(0, 14, 8),  // wraps within 32 bits, to 7
      reduce(6, 22, 1UL << 33), reduce(5, 22, ~2UL)};
  EXPECT_EQ(api("StreamBatchMemOp", nullptr, operations.size(), operations.data(), 0),
            is_cuda() ? success : invalid_value);
  ASSERT_OK(synchronize());
  EXPECT_EQ(*word, is_cuda() ? (1UL << 33) + 5 : 0xffff'ffff);
}

ON_DRIVERS(BatchedValues, 0, 6, 7);

// HIP's frees wait for all work, so only CUDA's can leave any behind.
using Leftovers = Streams;

TEST_P(Leftovers, WorkOnFreedMemoryIsHarmless) {
  Handle stream = new_stream();
  Pointer doomed = device_copy_of(Bytes(1 << 20, 1));
  Pointer kept = device_bytes(1 << 20);
  const Gate gate(*this, stream);
  ASSERT_OK(copy_on(stream, kept, doomed, 1 << 20));
  ASSERT_OK(set_on(stream, doomed, 2, 1 << 20));
  ASSERT_OK(free(doomed));
  Pointer successor = device_copy_of(Bytes(1 << 20, 3));
  gate.open();
  ASSERT_OK(synchronize());
  EXPECT_EQ(read(kept, 1 << 20), Bytes(1 << 20, 1));
  EXPECT_EQ(read(successor, 1 << 20), Bytes(1 << 20, 3));
}

TEST_P(Leftovers, WaitsThatOtherWorkWillEndAreNotBlocked) {
  Bytes bytes(64);
  ASSERT_OK(api("MemHostRegister", bytes.data(), bytes.size(), 0));
  const std::array streams{new_stream(), new_stream()};
  Pointer turn = device_copy_of(Bytes(4, 0));
  Pointer ballast = device_bytes(1 << 22);
  for (std::uint32_t round = 0; round < 16; ++round) {
    ASSERT_OK(wait_for_32(streams[round % 2], turn, round, equal));
    ASSERT_OK(set_on(streams[round % 2], ballast, 0, 1 << 22));
    ASSERT_OK(api("StreamWriteValue32", streams[round % 2], turn, round + 1, 0));
  }
  ASSERT_OK(set_on(streams[0], bytes.data(), 5, bytes.size()));
  ASSERT_OK(api("MemHostUnregister", bytes.data()));
  EXPECT_EQ(bytes, Bytes(64, 5));
  EXPECT_OK(synchronize());
}

TEST_P(Leftovers, WorkOnUnregisteredMemoryFails) {
  void* page = mmap(nullptr, 4096, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
  ASSERT_OK(api("MemHostRegister", page, 4096, 0));
  Handle stream = new_stream();
  const Gate gate(*this, stream);
  ASSERT_OK(wait_for_32(stream, page, 1, equal));
  ASSERT_OK(set_on(stream, page, 1, 4096));
  ASSERT_OK(api("MemHostUnregister", page));
  munmap(page, 4096);
  gate.open();
  EXPECT_EQ(synchronize(), illegal_address);
  EXPECT_OK(synchronize());
}

ON_DRIVERS(Leftovers, 0);

}  // namespace
}  // namespace pitchwise::testing
