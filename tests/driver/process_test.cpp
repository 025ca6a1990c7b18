// What needs a process of its own: starting, exiting, and what is said on standard error.

#include "driver/kernels.hpp"

namespace pitchwise::testing {
namespace {

using ::testing::ExitedWithCode;
using namespace vendor;

// Death tests start afresh, and here nothing touches the driver before their statement.
class Process : public WithKernels {
 protected:
  void SetUp() override { GTEST_FLAG_SET(death_test_style, "threadsafe"); }
  void TearDown() override {}

  void start(bool verbose = false) {
    if (verbose) setenv("PITCHWISE_VERBOSE", "1", 1);
    ASSERT_OK(api("Init", 0));
    use_device(0);
  }

  int upload_rows(Pointer to, const void* from, std::size_t width, std::size_t height) const {
    if (!is_cuda())
      return api("Memcpy2D", to, width, from, width, width, height, hip::hipMemcpyDefault);
    cuda::CUDA_MEMCPY2D copy{};
    copy.srcMemoryType = cuda::CU_MEMORYTYPE_HOST;
    copy.srcHost = from;
    copy.dstMemoryType = cuda::CU_MEMORYTYPE_DEVICE;
    copy.dstDevice = reinterpret_cast<std::uintptr_t>(to);
    copy.srcPitch = copy.dstPitch = copy.WidthInBytes = width;
    copy.Height = height;
    return api("Memcpy2D", &copy);
  }
};

TEST_P(Process, OnlyCudaNeedsItsInit) {
  int count = 0;
  EXPECT_EXIT(std::exit(either("DeviceGetCount", "GetDeviceCount", &count) + (10 * count)),
              ExitedWithCode(is_cuda() ? not_initialized : 20), "^$");
}

TEST_P(Process, AMalformedSettingIsNamed) {
  const auto run = [&] {
    setenv("PITCHWISE_DEVICE_MEMORY", "lots", 1);
    std::exit(api("Init", 0));
  };
  EXPECT_EXIT(run(), ExitedWithCode(invalid_value), "PITCHWISE_DEVICE_MEMORY is \"lots\"");
}

TEST_P(Process, TheCapabilityIsASetting) {
  const auto run = [&](const char* capability) {
    setenv("PITCHWISE_CAPABILITY", capability, 1);
    int major = 0;
    int minor = 0;
    if (const int status = api("Init", 0)) std::exit(status);
    std::exit(api("DeviceComputeCapability", &major, &minor, 0) + (10 * major) + minor);
  };
  EXPECT_EXIT(run("7.5"), ExitedWithCode(75), "^$");
  EXPECT_EXIT(run("5.2"), ExitedWithCode(invalid_value), "PITCHWISE_CAPABILITY: .5.2. is not");
}

TEST_P(Process, ExitsWithWorkInFlightAndStreamsBlocked) {
  const auto run = [&] {
    start();
    // Its wait comes after the stop, and must not let the other streams go on.
    static Handle awaited = new_stream();
    static Bytes unmapped_at_exit(std::size_t{40} << 20);
    static const Process* self = this;
    std::atexit([] {
      self->api("LaunchHostFunc", awaited, +[](void*) {}, nullptr);
      self->api("StreamSynchronize", awaited);
    });
    const std::size_t size = unmapped_at_exit.size();
    either("MemHostRegister", "HostRegister", unmapped_at_exit.data(), size, 0);
    wait_for_32(new_stream(), unmapped_at_exit.data(), 1, equal);
    api("LaunchHostFunc", new_stream(), +[](void*) { pause(); }, nullptr);
    Pointer memory = device_bytes(size);
    Handle stream = new_stream();
    for (int i = 0; i < 1000; ++i) copy_on(stream, memory, unmapped_at_exit.data(), size);
    api("StreamQuery", stream);
    std::exit(7);
  };
  EXPECT_EXIT(run(), ExitedWithCode(7), "");
}

TEST_P(Process, StaticDestructorsCanStillUseTheDevice) {
  static const Process* self = nullptr;
  const auto run = [&] {
    self = this;
    std::atexit([] {
      Pointer memory = self->device_copy_of({42});
      self->api("LaunchHostFunc", nullptr, +[](void*) {}, nullptr);
      _exit(self->read(memory, 1).front());
    });
    start();
    device_copy_of({1});
    std::exit(0);
  };
  EXPECT_EXIT(run(), ExitedWithCode(42), "");
}

TEST_P(Process, AnUnsupportedCallSaysSoOnce) {
  const auto run = [&] {
    start();
    std::exit(api("MemMapArrayAsync") + api("MemMapArrayAsync") == 2 * not_supported ? 0 : 1);
  };
  EXPECT_EXIT(run(), ExitedWithCode(0),
              "^pitchwise: [a-z]+MemMapArrayAsync: [^\n]*not support[^\n]*\n$");
}

TEST_P(Process, AModuleThatCannotBeLoadedSaysWhyOnce) {
  const auto run = [&] {
    start();
    for (int i = 0; i < 2; ++i) api("ModuleLoadData", &module, malformed_ptx);
    std::exit(0);
  };
  EXPECT_EXIT(run(), ExitedWithCode(0),
              "^pitchwise: [a-z]+ModuleLoadData: line 5, column 3: [^\n]*frobnicate[^\n]*\n$");
}

TEST_P(Process, AFaultIsToldOnce) {
  const auto run = [&] {
    start();
    module = load();
    launch(nullptr, function("fail"), {.block = {8, 1, 1}});
    std::exit(synchronize() + synchronize() == 2 * launch_failed ? 0 : 1);
  };
  EXPECT_EXIT(run(), ExitedWithCode(0),
              "^pitchwise: [^\n]*fail[^\n]*block[^\n]*thread[^\n]*5[^\n]*\n$");
}

TEST_P(Process, ExitsThoughAStaticDestructorResetsADeviceWithKernelsPolling) {
  static const Process* self = nullptr;
  const auto run = [&] {
    self = this;
    std::atexit([] { _exit(self->api("DevicePrimaryCtxReset", 0) + 7); });
    start();
    module = load();
    std::uint32_t* word = new_word();
    for (int i = 0; i < 2; ++i) launch(nullptr, function("meet"), {}, word, 100);
    eventually([&] { return std::atomic_ref(*word) > 0; });
    std::exit(0);
  };
  EXPECT_EXIT(run(), ExitedWithCode(7), "");
}

// Case C7: a full-height chroma plane, into a half-height one.
TEST_P(Process, TheFirstRowThatOverflowsIsNamed) {
  const auto run = [&](bool verbose) {
    start(verbose);
    const Bytes plane(std::size_t{1920} * 1080);
    std::exit(upload_rows(device_bytes((std::size_t{1920} * 540) + 20), plane.data(), 1920, 1080));
  };
  EXPECT_EXIT(run(true), ExitedWithCode(invalid_value),
              "Memcpy2D.*row 540 of the destination ends 1900 bytes past the device allocation at "
              "0x[0-9a-f]+ \\(1036820 bytes, pitch 1920\\)");
  EXPECT_EXIT(run(false), ExitedWithCode(invalid_value), "^$");
}

// Case C8.
TEST_P(Process, AnEntryAcrossTwoRegisteredRangesIsNamed) {
  const auto run = [&] {
    start(true);
    alignas(4096) static std::array<char, 8192> host;
    for (const std::size_t at : {0U, 4096U})
      either("MemHostRegister", "HostRegister", &host[at], 4096, 0);
    Pointer device = device_bytes(512);
    const std::array<void*, 2> to{device, device + 256};
    const std::array<void*, 2> from{host.data(), &host[4000]};
    const std::array<std::size_t, 2> sizes{100, 100};
    const abi::CopyAttributes attributes{1, {}, {}, 0};
    const std::size_t first = 0;
    std::size_t failed = 0;
    std::exit(api("MemcpyBatchAsync", to.data(), from.data(), sizes.data(), 2, &attributes, &first,
                  1, &failed, new_stream()));
  };
  EXPECT_EXIT(run(), ExitedWithCode(invalid_value),
              "entry 1: the source .* ends 4 bytes past .* at the boundary 0x[0-9a-f]+000,");
}

ON_DRIVERS(Process, 0, 7);

}  // namespace
}  // namespace pitchwise::testing
