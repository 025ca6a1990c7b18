// The native API and a drop-in in one process, on one engine.
#include <pitchwise/pitchwise.hpp>

#include "check/races.hpp"
#include "driver/driver.hpp"

namespace pitchwise::testing {
namespace {

using ::testing::AllOf;
using ::testing::ElementsAre;
using ::testing::Field;
using ::testing::HasSubstr;
using ::testing::IsEmpty;
using ::testing::Not;
using Byte = unsigned char;

constexpr std::size_t size = 256;

class Mixed : public Driver {
 public:
  static View view_of(Pointer memory) { return View{memory, {size}}; }

  Device device = Device::open("cpu");
  Stream native = device.stream();
};
ON_DRIVERS(Mixed, 0, 7);

TEST_P(Mixed, ARaceBetweenTheApisShowsOnEveryRunAndNamesBoth) {
  for (int run = 0; run < 20; ++run) {
    const Checker checker;
    const Buffer buffer = device.allocate<Byte>({size});
    Pointer memory = run % 2 == 0 ? device_bytes(size) : buffer.as<Byte>();
    allow_races(memory, size);
    Handle stream = new_stream();
    if (run % 4 < 2) native.fill(view_of(memory), Byte{2});
    EXPECT_OK(set_on(stream, memory, 1, size));
    if (run % 4 >= 2) native.fill(view_of(memory), Byte{2});
    native.wait();
    EXPECT_OK(synchronize());
    const std::vector<Finding> findings = checker.findings();
    ASSERT_THAT(findings, ElementsAre(Field(&Finding::kind, "race")));
    EXPECT_THAT(findings[0].text,
                AllOf(HasSubstr("MemsetD8Async on stream"), HasSubstr("Stream::fill on stream"),
                      Not(HasSubstr("host"))));
  }
}

TEST_P(Mixed, AWaitThroughEitherApiOrdersTheOther) {
  const Checker checker;
  Pointer memory = device_bytes(size);
  Handle stream = new_stream();
  EXPECT_OK(set_on(stream, memory, 1, size));
  EXPECT_OK(api("StreamSynchronize", stream));
  native.fill(view_of(memory).slice({0, 1}), Byte{2});
  native.wait();
  EXPECT_EQ(read(memory, 2), (Bytes{2, 1}));
  EXPECT_THAT(checker.findings(), IsEmpty());
}

TEST_P(Mixed, BothCountAndBoundTheSameMemory) {
  const std::size_t before = device.memory_free();
  Pointer memory = device_bytes(size);
  EXPECT_EQ(device.memory_free(), before - size);
  EXPECT_THROW(native.fill(View{memory, {size + 1}}, Byte{0}), Error);
  const Buffer buffer = device.allocate<Byte>({size});
  EXPECT_EQ(set_on(nullptr, buffer.as<Byte>(), 0, size + 1), invalid_value);
}

TEST_P(Mixed, EachApiKeepsItsOwnAllocations) {
  const Buffer buffer = device.allocate<Byte>({size});
  EXPECT_EQ(free(buffer.as<Byte>()), invalid_value);
  EXPECT_OK(api("DevicePrimaryCtxReset", 0));
  EXPECT_TRUE(buffer_at(buffer.data()));

  use_device(0);
  Pointer pinned = pinned_bytes(size);
  EXPECT_FALSE(buffer_at(pinned));
  EXPECT_OK(either("MemFreeHost", "HostFree", pinned));
}

TEST_P(Mixed, BothMayRegisterOneRangeAndDroppingThePinWaits) {
  Bytes bytes(size);
  const auto register_half = [&] {
    EXPECT_OK(either("MemHostRegister", "HostRegister", bytes.data() + (size / 2), size / 2, 0));
  };
  for (const bool pins_first : {true, false}) {
    const Byte value = pins_first ? 1 : 2;
    {
      const Checker holds_work_back({.schedule = Schedule::late});
      if (!pins_first) register_half();
      const Buffer pin = device.pin(view_of(bytes.data()));
      if (pins_first) register_half();
      native.fill(pin, value);
    }
    EXPECT_EQ(bytes, Bytes(size, value));
    EXPECT_OK(either("MemHostUnregister", "HostUnregister", bytes.data() + (size / 2)));
  }
}

TEST_P(Mixed, ABufferServesAsTheHostsSideOfACopy) {
  const Checker checker({.schedule = Schedule::late});
  const Buffer buffer = device.allocate<Byte>({size});
  auto* on_host = buffer.as<Byte>();
  Pointer memory = device_bytes(size);
  std::fill_n(on_host, size, 5);
  EXPECT_OK(api("MemcpyHtoDAsync", memory, on_host, size, nullptr));
  std::fill_n(on_host, size, 6);
  EXPECT_OK(api("MemcpyDtoH", on_host, memory, size));
  EXPECT_EQ(Bytes(on_host, on_host + size), Bytes(size, 5));
  EXPECT_THAT(checker.findings(), IsEmpty());
}

TEST_P(Mixed, TheDefaultPoolsAreApart) {
  constexpr int used_now = 7;
  const Buffer buffer = native.allocate<Byte>({size});
  Handle pool = nullptr;
  std::uint64_t used = 1;
  ASSERT_OK(api("DeviceGetDefaultMemPool", &pool, 0));
  EXPECT_OK(api("MemPoolGetAttribute", pool, used_now, &used));
  EXPECT_EQ(used, 0U);
}

TEST_P(Mixed, AHostFunctionMayWaitThroughTheOtherApi) {
  const Checker checker;
  Pointer memory = device_bytes(size);
  Handle stream = new_stream();
  Gate gate(*this, stream);
  EXPECT_OK(set_on(stream, memory, 1, size));
  int result = -1;
  native.call([&] {
    gate.open();
    result = api("StreamSynchronize", stream);
  });
  native.wait();
  EXPECT_OK(result);
  EXPECT_THAT(checker.findings(), IsEmpty());
}

TEST_P(Mixed, APlainCopyLeavesANativeCaptureAlone) {
  Pointer memory = device_bytes(size);
  const Graph graph = native.capture([&] {
    native.fill(view_of(memory), Byte{4});
    EXPECT_OK(copy(memory, Bytes(size, 1).data(), size));
  });
  EXPECT_OK(synchronize());
  native.launch(graph);
  native.wait();
  EXPECT_EQ(read(memory, size), Bytes(size, 4));
}

}  // namespace
}  // namespace pitchwise::testing
