// Devices, contexts, errors, and finding entries by name.
#include <thread>

#include "abi/hip/types.hpp"
#include "driver/driver.hpp"

namespace pitchwise::testing {
namespace {

class Devices : public Driver {
 protected:
  [[nodiscard]] int attribute(int cuda, int hip) const {
    int value = -1;
    EXPECT_OK(api("DeviceGetAttribute", &value, is_cuda() ? cuda : hip, 1));
    return value;
  }
};

TEST_P(Devices, TellWhatTheyCanDo) {
  EXPECT_EQ(attribute(10, 87), 32);
  EXPECT_EQ(attribute(115, 88), 1) << "pools";
  EXPECT_EQ(attribute(122, 10013), 1) << "value operations";
  EXPECT_EQ(attribute(102, 89), rocm() == 5 ? 0 : 1) << "virtual memory";
  int value = 0;
  EXPECT_EQ(api("DeviceGetAttribute", &value, 5000, 0), invalid_value);
  EXPECT_EQ(api("DeviceGetAttribute", &value, 10, 2), invalid_device);
  ASSERT_OK(api("DriverGetVersion", &value));
  EXPECT_EQ(is_cuda() ? value / 1000 : value / 10'000'000, is_cuda() ? 13 : rocm());

  std::array<char, 32> text{};
  ASSERT_OK(api("DeviceGetName", text.data(), 10, 0));
  EXPECT_STREQ(text.data(), "Pitchwise");
  ASSERT_OK(api("DeviceGetPCIBusId", text.data(), text.size(), 1));
  ASSERT_OK(api("DeviceGetByPCIBusId", &value, text.data()));
  EXPECT_EQ(value, 1);
  EXPECT_NE(api("DeviceGetByPCIBusId", &value, "0000:7f:00.0"), success);
}

TEST_P(Devices, PeerAccessIsSwitchedOnOnce) {
  need_device(1);
  Handle peer = nullptr;
  ASSERT_OK(api("DevicePrimaryCtxRetain", &peer, 1));
  EXPECT_EQ(api("CtxDisablePeerAccess", peer), 705);
  EXPECT_OK(api("CtxEnablePeerAccess", peer, 0));
  EXPECT_EQ(api("CtxEnablePeerAccess", peer, 0), 704);
  EXPECT_OK(api("CtxDisablePeerAccess", peer));
}

TEST_P(Devices, ErrorsHaveNames) {
  const char* name = nullptr;
  ASSERT_OK(either("GetErrorName", "DrvGetErrorName", not_ready, &name));
  EXPECT_STREQ(name, is_cuda() ? "CUDA_ERROR_NOT_READY" : "hipErrorNotReady");
  EXPECT_EQ(either("GetErrorString", "DrvGetErrorString", 12345, &name), invalid_value);
  EXPECT_EQ(name, nullptr);
}

ON_DRIVERS(Devices, 0, 5, 6, 7);

using Cuda = Devices;

TEST_P(Cuda, ContextsStackAndOwnTheirMemory) {
  need_device(1);
  int device = -1;
  std::thread([&] { EXPECT_EQ(api("CtxGetDevice", &device), invalid_context); }).join();
  Handle context = nullptr;
  ASSERT_OK(api("CtxCreate_v4", &context, nullptr, 0, 1));
  ASSERT_OK(api("CtxGetDevice", &device));
  EXPECT_EQ(device, 1);
  Pointer memory = device_bytes(8);
  std::thread([&] {
    EXPECT_OK(api("CtxPushCurrent", context) + set_on(nullptr, memory, 0, 8));
  }).join();
  ASSERT_OK(api("CtxDestroy", context));
  ASSERT_OK(api("CtxGetDevice", &device));
  EXPECT_EQ(device, 0);
  EXPECT_EQ(free(memory), invalid_value);
  EXPECT_EQ(api("CtxPushCurrent", context), invalid_context);
  EXPECT_EQ(api("CtxCreate_v2", &context, 3, 0), invalid_value);
}

TEST_P(Cuda, TheLastToDetachDestroysAContext) {
  Handle context = nullptr;
  Handle attached = nullptr;
  ASSERT_OK(api("CtxCreate_v2", &context, 0, 0));
  EXPECT_EQ(api("CtxAttach", &attached, 1), invalid_value);
  ASSERT_OK(api("CtxAttach", &attached, 0));
  EXPECT_EQ(attached, context);
  std::thread([&] { EXPECT_EQ(api("CtxDetach", context), invalid_context); }).join();
  ASSERT_OK(api("CtxDetach", context));
  EXPECT_OK(free(device_bytes(8)));
  ASSERT_OK(api("CtxDetach", context));
  EXPECT_EQ(api("CtxPushCurrent", context), invalid_context);
}

TEST_P(Cuda, AStackLargerThanKernelsGetIsRefused) {
  constexpr std::size_t largest = std::size_t{512} << 10;
  EXPECT_OK(api("CtxSetLimit", 0, largest));
  EXPECT_EQ(api("CtxSetLimit", 0, largest + 1), invalid_value);
}

TEST_P(Cuda, AddressesGoByVersion) {
  const auto find = [&](const char* name, int version, int flags, int expected_status) {
    void* address = junk();
    int status = -1;
    EXPECT_OK(call("cuGetProcAddress_v2", name, &address, version, flags, &status));
    EXPECT_EQ(status, expected_status) << name;
    return address;
  };
  EXPECT_EQ(find("cuMemcpy2D", 13000, 0, 0), call.address_of("cuMemcpy2D_v2"));
  EXPECT_EQ(find("cuMemcpy2D", 3000, 0, 0), call.address_of("cuMemcpy2D"));
  EXPECT_EQ(find("cuMemcpy2D", 7000, 2, 0), call.address_of("cuMemcpy2D_v2_ptds"));
  EXPECT_EQ(find("cuMemAlloc", 13000, 2, 0), call.address_of("cuMemAlloc_v2"));
  EXPECT_EQ(find("cuCtxCreate", 12000, 1, 0), call.address_of("cuCtxCreate_v3"));
  EXPECT_EQ(find("cuMemcpyBatchAsync", 12070, 0, 2), nullptr);
  EXPECT_EQ(find("cuMemcpy2D_v2", 13000, 0, 1), nullptr);
  void* address = nullptr;
  EXPECT_EQ(call("cuGetProcAddress_v2", "cuInit", &address, 99000, 0, nullptr), invalid_value);
  EXPECT_EQ(call("cuGetProcAddress", "cuNothing", &address, 12000, 0), 500);
}

// Case C9.
TEST_P(Cuda, EachVersionGetsItsOwnBatchCopy) {
  void* with_index = nullptr;
  void* without = nullptr;
  ASSERT_OK(call("cuGetProcAddress_v2", "cuMemcpyBatchAsync", &with_index, 12080, 0, nullptr));
  ASSERT_OK(call("cuGetProcAddress_v2", "cuMemcpyBatchAsync", &without, 13000, 0, nullptr));
  Pointer from = device_copy_of({7});
  Pointer memory = device_copy_of({0, 0});
  Pointer second = memory + 1;
  const std::size_t size = 1;
  const std::size_t first = 0;
  const abi::CopyAttributes attributes{1, {}, {}, 0};
  std::size_t failed = 0;
  for (Handle stream : {junk(), new_stream(blocking)}) {
    const int expected = stream == junk() ? context_destroyed : success;
    EXPECT_EQ(Library::call_at(with_index, &memory, &from, &size, 1, &attributes, &first, 1,
                               &failed, stream),
              expected);
    EXPECT_EQ(Library::call_at(without, &second, &from, &size, 1, &attributes, &first, 1, stream),
              expected);
  }
  EXPECT_EQ(failed, SIZE_MAX);
  EXPECT_EQ(read(memory, 2), (Bytes{7, 7}));
}

TEST_P(Cuda, SharesItsAllocationsWithHip) {
  const Library hip(6);
  Pointer memory = device_copy_of({1, 2});
  EXPECT_OK(hip("hipMemset", memory + 1, 9, 1));
  EXPECT_EQ(read(memory, 2), (Bytes{1, 9}));
}

ON_DRIVERS(Cuda, 0);

using Hip = Devices;

TEST_P(Hip, TheLastErrorStaysFromRocm7) {
  api("GetLastError");
  EXPECT_EQ(api("SetDevice", 2), invalid_device);
  EXPECT_EQ(api("PeekAtLastError"), invalid_device);
  std::thread([&] { EXPECT_OK(api("GetLastError")); }).join();
  ASSERT_OK(synchronize());
  EXPECT_EQ(api("GetLastError"), rocm() == 7 ? invalid_device : success);
  EXPECT_OK(api("GetLastError"));
  EXPECT_STREQ(Library::call_at<const char*>(call.address_of("hipGetErrorName"), invalid_pitch),
               "hipErrorInvalidPitchValue");
}

TEST_P(Hip, ThePlainNameFillsOnlyTheOldProperties) {
  struct {
    abi::hip::OldProperties properties{};
    std::size_t after = 77;
  } old;
  ASSERT_OK(api("GetDeviceProperties", &old.properties, 1));
  EXPECT_EQ(std::tuple(old.properties.totalGlobalMem, old.properties.warpSize, old.after),
            std::tuple(device_memory, 32, 77U));
  if (rocm() == 5) {
    EXPECT_EQ(call.address_of("hipGetDevicePropertiesR0600"), nullptr);
    return;
  }
  void* address = nullptr;
  ASSERT_OK(api("GetProcAddress", "hipGetDeviceProperties", &address, 600, 0, nullptr));
  EXPECT_EQ(address, call.address_of("hipGetDevicePropertiesR0600"));
  abi::hip::Properties properties{};
  ASSERT_OK(Library::call_at(address, &properties, 1));
  EXPECT_EQ(properties.multiProcessorCount, attribute(0, 63));
  EXPECT_EQ(properties.pciBusID, attribute(0, 67));
  EXPECT_EQ(api("GetProcAddress", "hipNothing", &address, 600, 0, nullptr), invalid_value);
}

TEST_P(Hip, ArraysFromChannelFormats) {
  const auto format = Library::call_at<abi::hip::ChannelFormat>(
      call.address_of("hipCreateChannelDesc"), 16, 16, 0, 0, 2);
  Handle array = nullptr;
  ASSERT_OK(api("MallocArray", &array, &format, 5, 3, 0));
  abi::ArrayDescriptor descriptor{};
  ASSERT_OK(api("ArrayGetDescriptor", &descriptor, array));
  EXPECT_EQ(
      std::tuple(descriptor.Width, descriptor.Height, descriptor.Format, descriptor.NumChannels),
      std::tuple(5U, 3U, 16U, 2U));
  const Bytes bytes = random_bytes(random, 30);
  Bytes back(20);
  ASSERT_OK(api("MemcpyToArray", array, 10, 0, bytes.data(), 30, 1));
  ASSERT_OK(api("MemcpyFromArray", back.data(), array, 0, 1, 20, 2));
  EXPECT_EQ(back, Bytes(&bytes[10], bytes.data() + 30));
  const abi::hip::ChannelFormat uneven{8, 16, 0, 0, 1};
  EXPECT_EQ(api("MallocArray", &array, &uneven, 5, 3, 0), invalid_value);
}

ON_DRIVERS(Hip, 5, 6, 7);

}  // namespace
}  // namespace pitchwise::testing
