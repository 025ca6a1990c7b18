// Allocations, pools, arrays, and questions about pointers.
#include "abi/hip/types.hpp"
#include "driver/driver.hpp"

namespace pitchwise::testing {
namespace {

constexpr std::size_t mib = std::size_t{1} << 20;

class Memory : public Driver {
 protected:
  [[nodiscard]] std::size_t free_bytes() const {
    std::size_t free = 0;
    std::size_t total = 0;
    EXPECT_OK(api("MemGetInfo", &free, &total));
    EXPECT_EQ(total, device_memory);
    return free;
  }

  Pointer allocate_on(Handle stream, std::size_t size) const {
    Pointer memory = nullptr;
    EXPECT_OK(either("MemAllocAsync", "MallocAsync", &memory, size, stream));
    return memory;
  }
  int free_on(Handle stream, void* memory) const {
    return either("MemFreeAsync", "FreeAsync", memory, stream);
  }

  std::uint64_t pointer_attribute(int attribute, const void* pointer) const {
    std::uint64_t value = 0;
    EXPECT_OK(api("PointerGetAttribute", &value, attribute, pointer));
    return value;
  }
};

TEST_P(Memory, RunsOutAndRecovers) {
  const std::size_t before = free_bytes();
  Pointer most = device_bytes(200 * mib);
  EXPECT_EQ(free_bytes(), before - (200 * mib));
  Pointer more = nullptr;
  for (const std::size_t size : {100 * mib, SIZE_MAX}) {
    EXPECT_EQ(either("MemAlloc", "Malloc", &more, size), out_of_memory);
    EXPECT_EQ(either("MemAllocAsync", "MallocAsync", &more, size, nullptr), out_of_memory);
  }
  EXPECT_EQ(either("MemHostAlloc", "HostMalloc", &more, SIZE_MAX, 0), out_of_memory);
  EXPECT_EQ(more, nullptr);
  use_device(1);
  EXPECT_NE(device_bytes(200 * mib), nullptr) << "each device has its own";
  use_device(0);
  ASSERT_OK(free(most));
  EXPECT_EQ(free_bytes(), before);
}

TEST_P(Memory, BadFreesAreRefused) {
  Pointer memory = device_bytes(100);
  EXPECT_EQ(free(memory + 1), invalid_value);
  EXPECT_EQ(free(junk()), invalid_value);
  EXPECT_EQ(either("MemFreeHost", "HostFree", memory), invalid_value);
  EXPECT_OK(free(memory));
  EXPECT_EQ(free(memory), invalid_value);
  EXPECT_OK(free(nullptr));
  EXPECT_EQ(either("MemAlloc", "Malloc", &memory, 0), is_cuda() ? invalid_value : success);
  EXPECT_EQ(either("MemAlloc", "Malloc", nullptr, 8), invalid_value);
  EXPECT_EQ(either("MemHostAlloc", "HostMalloc", &memory, 8, 0x100), invalid_value);
}

TEST_P(Memory, LiveAllocationsNeverOverlap) {
  std::map<Pointer, std::size_t> live;
  for (int step = 0; step < 3000; ++step) {
    if (!live.empty() && random.one_in(3)) {
      const auto victim =
          std::next(live.begin(), static_cast<long>(random.between(0, live.size() - 1)));
      ASSERT_OK(free(victim->first));
      live.erase(victim);
      continue;
    }
    const std::size_t size = random.between(1, random.pick({600, 70'000}));
    Pointer memory = device_bytes(size);
    ASSERT_EQ(reinterpret_cast<std::uintptr_t>(memory) % 256, 0U);
    const auto placed = live.emplace(memory, size).first;
    ASSERT_TRUE(std::next(placed) == live.end() || memory + size < std::next(placed)->first);
    ASSERT_TRUE(placed == live.begin() ||
                std::prev(placed)->first + std::prev(placed)->second < memory);
  }
  for (const auto& [memory, size] : live) {
    Pointer start = nullptr;
    std::size_t found = 0;
    ASSERT_OK(api("MemGetAddressRange", &start, &found, memory + size - 1));
    ASSERT_EQ(std::pair(start, found), std::pair(memory, size));
  }
}

TEST_P(Memory, PitchedRowsAreRoundedUp) {
  Pointer memory = nullptr;
  std::size_t pitch = 0;
  ASSERT_OK(api("MemAllocPitch", &memory, &pitch, 600, 3, 4));
  EXPECT_EQ(pitch, is_cuda() ? 1024U : 768U);
  EXPECT_OK(set_on(nullptr, memory, 0, 3 * pitch));
  EXPECT_EQ(api("MemAllocPitch", &memory, &pitch, 600, 3, 5), invalid_value);
  EXPECT_EQ(api("MemAllocPitch", &memory, &pitch, SIZE_MAX, SIZE_MAX, 4), out_of_memory);
}

TEST_P(Memory, PointersTellWhatTheyAre) {
  enum { type = 2, device_pointer = 3, is_managed = 8, ordinal = 9, start = 11, size = 12 };
  const std::uint64_t host = rocm() == 5 ? 0 : 1;
  use_device(1);
  Pointer memory = device_bytes(100);
  EXPECT_EQ(pointer_attribute(type, memory + 99), host + 1);
  EXPECT_EQ(pointer_attribute(ordinal, memory), 1U);
  EXPECT_EQ(handle(pointer_attribute(start, memory + 7)), memory);
  EXPECT_EQ(handle(pointer_attribute(device_pointer, memory + 7)), memory + 7);
  EXPECT_EQ(pointer_attribute(size, memory), 100U);
  EXPECT_EQ(pointer_attribute(is_managed, memory), 0U);
  EXPECT_EQ(pointer_attribute(is_managed, managed_bytes(8)), 1U);
  EXPECT_EQ(pointer_attribute(type, pinned_bytes(8)), host);
  std::uint64_t value = 0;
  EXPECT_EQ(api("PointerGetAttribute", &value, type, memory + 100), invalid_value);
  EXPECT_EQ(api("PointerGetAttribute", &value, 99, memory), invalid_value);
  if (is_cuda()) return;
  abi::hip::PointerAttributes all{};
  ASSERT_OK(api("PointerGetAttributes", &all, memory));
  EXPECT_EQ(std::tuple(all.type, all.device, all.hostPointer), std::tuple(host + 1, 1, 0U));
  EXPECT_EQ(api("PointerGetAttributes", &all, &value), rocm() == 5 ? invalid_value : success);
}

TEST_P(Memory, PointerAttributesHaveTheirVendorsWidths) {
  struct Widths {
    int attribute;
    std::ptrdiff_t in_cuda;
    std::ptrdiff_t in_hip;
  };
  // Synchronous operations, the buffer's id, managed, the device, the range's size, and mapped.
  for (const auto& [attribute, in_cuda, in_hip] :
       {Widths{6, 4, 1}, {7, 8, 4}, {8, 4, 1}, {9, 4, 4}, {12, 8, 4}, {13, 4, 1}}) {
    constexpr unsigned char untouched = 0xaa;
    std::array<unsigned char, 16> bytes{};
    bytes.fill(untouched);
    ASSERT_OK(api("PointerGetAttribute", bytes.data(), attribute, device_bytes(8)));
    const std::ptrdiff_t width = is_cuda() ? in_cuda : in_hip;
    EXPECT_NE(bytes.at(static_cast<std::size_t>(width) - 1), untouched) << attribute;
    EXPECT_EQ(std::count(bytes.begin() + width, bytes.end(), untouched), 16 - width) << attribute;
  }
}

TEST_P(Memory, RegisteredRanges) {
  Bytes bytes(100);
  const auto add = [&](void* start, std::size_t size) {
    return either("MemHostRegister", "HostRegister", start, size, 0);
  };
  const auto drop = [&](void* start) {
    return either("MemHostUnregister", "HostUnregister", start);
  };
  ASSERT_OK(add(&bytes[10], 40));
  EXPECT_EQ(add(bytes.data(), 11), 712);
  EXPECT_EQ(add(nullptr, 8), invalid_value);
  EXPECT_EQ(add(junk(), 8), invalid_value);
  EXPECT_EQ(add(device_bytes(8), 8), invalid_value);
  Pointer mapped = nullptr;
  ASSERT_OK(either("MemHostGetDevicePointer", "HostGetDevicePointer", &mapped, &bytes[20], 0));
  ASSERT_OK(set_on(nullptr, mapped, 9, 30));
  EXPECT_EQ(drop(bytes.data()), 713);
  EXPECT_OK(drop(&bytes[10]));
  EXPECT_EQ(std::ranges::count(bytes, 9), 30) << "unregistering waits for the work";
  EXPECT_EQ(drop(&bytes[10]), 713);
}

TEST_P(Memory, APoolReusesInStreamOrderOnly) {
  Handle stream = new_stream();
  const Gate gate(*this, stream);
  Pointer first = allocate_on(stream, 150 * mib);
  ASSERT_OK(free_on(stream, first));
  EXPECT_EQ(free_on(stream, first), invalid_value);
  Pointer other = nullptr;
  EXPECT_EQ(either("MemAllocAsync", "MallocAsync", &other, 150 * mib, new_stream()), out_of_memory);
  for (int round = 0; round < 10; ++round) {
    ASSERT_EQ(allocate_on(stream, 150 * mib), first);
    ASSERT_OK(free_on(stream, first));
  }
  gate.open();
  ASSERT_OK(api("StreamSynchronize", stream));
  EXPECT_EQ(free_bytes(), device_memory);
}

TEST_P(Memory, PoolsKeepWhatTheirThresholdSays) {
  enum { threshold = 4, reserved = 5, used = 7, used_high = 8 };
  const abi::PoolProperties properties{1, 0, {abi::Location::device, 0}, nullptr, 0, {}};
  Handle pool = nullptr;
  ASSERT_OK(api("MemPoolCreate", &pool, &properties));
  const auto attribute = [&](int number) {
    std::uint64_t value = 0;
    EXPECT_OK(api("MemPoolGetAttribute", pool, number, &value));
    return value;
  };
  const std::uint64_t keep = 10 * mib;
  ASSERT_OK(api("MemPoolSetAttribute", pool, threshold, &keep));
  ASSERT_OK(api("DeviceSetMemPool", 0, pool));
  Pointer memory = allocate_on(nullptr, mib);
  EXPECT_EQ(attribute(used), mib);
  ASSERT_OK(free_on(nullptr, memory));
  ASSERT_OK(synchronize());
  EXPECT_EQ(std::tuple(attribute(used), attribute(used_high), attribute(reserved)),
            std::tuple(0U, mib, mib));
  ASSERT_OK(api("MemPoolTrimTo", pool, 0));
  EXPECT_EQ(attribute(reserved), 0U);

  memory = allocate_on(nullptr, mib);
  ASSERT_OK(api("MemPoolDestroy", pool));
  EXPECT_EQ(api("MemPoolDestroy", pool), invalid_value);
  EXPECT_OK(set_on(nullptr, memory, 1, mib)) << "its allocations outlive it";
  ASSERT_OK(free(memory));
  EXPECT_EQ(free_bytes(), device_memory);
  ASSERT_OK(api("DeviceGetMemPool", &pool, 0));
  EXPECT_EQ(api("MemPoolDestroy", pool), invalid_value) << "the default one is back";
}

TEST_P(Memory, CudaHasPoolsOfHostAndManagedMemory) {
  enum : unsigned { of_pinned = 1, of_managed = 2, is_managed = 8 };
  using Location = abi::Location;
  for (const auto& [type, place] : {std::pair{of_pinned, Location::host},
                                    {of_pinned, Location::host_numa},
                                    {of_managed, Location::none},
                                    {of_managed, Location::device}}) {
    const abi::PoolProperties properties{type, 0, {place, 0}, nullptr, 0, {}};
    Handle pool = nullptr;
    ASSERT_EQ(api("MemPoolCreate", &pool, &properties), is_cuda() ? success : not_supported);
    if (!is_cuda()) continue;
    const abi::AccessDescriptor access{{Location::device, 0}, 3};
    ASSERT_OK(api("MemPoolSetAccess", pool, &access, 1));
    Pointer memory = nullptr;
    ASSERT_OK(api("MemAllocFromPoolAsync", &memory, mib, pool, nullptr));
    ASSERT_OK(set_on(nullptr, memory, 7, mib));
    ASSERT_OK(synchronize());
    EXPECT_EQ(memory[mib - 1], 7);
    unsigned answer = 0;
    ASSERT_OK(api("PointerGetAttribute", &answer, is_managed, memory));
    EXPECT_EQ(answer, type == of_managed ? 1 : 0);
    ASSERT_OK(free_on(nullptr, memory));

    const auto current = [&] {
      Handle found = nullptr;
      EXPECT_OK(api("MemGetMemPool", &found, &properties.location, properties.allocType));
      return found;
    };
    Handle usual = current();
    const Location device{Location::device, 0};
    EXPECT_EQ(api("MemSetMemPool", &device, of_pinned, pool), invalid_value);
    ASSERT_OK(api("MemSetMemPool", &properties.location, type, pool));
    EXPECT_EQ(current(), pool);
    ASSERT_OK(api("MemPoolDestroy", pool));
    EXPECT_EQ(current(), usual);
  }
}

TEST_P(Memory, Arrays) {
  const abi::Array3dDescriptor layers{10, 0, 3, 32, 4, 1};
  Handle array = new_array(layers);
  if (is_drop_in()) {
    EXPECT_EQ(free_bytes(), device_memory - 480);
  }
  abi::Array3dDescriptor back{};
  ASSERT_OK(api("Array3DGetDescriptor", &back, array));
  EXPECT_EQ(
      std::tuple(back.Width, back.Height, back.Depth, back.Format, back.NumChannels, back.Flags),
      std::tuple(10U, 0U, 3U, 32U, 4U, 1U));
  if (rocm() == 5) {
    EXPECT_EQ(static_cast<abi::hip::PublicArray*>(array)->desc.w, 32)
        << "its clients may read this";
  }
  ASSERT_OK(api("ArrayDestroy", array));
  EXPECT_EQ(api("ArrayDestroy", array), context_destroyed);
  using Descriptor = abi::Array3dDescriptor;
  for (const Descriptor bad : {Descriptor{0, 1, 1, 1, 1, 0}, Descriptor{4, 4, 4, 1, 3, 0},
                               Descriptor{4, 0, 4, 1, 1, 0}, Descriptor{4, 4, 4, 7, 1, 0},
                               Descriptor{4, 4, 4, 1, 1, 8}, Descriptor{1U << 20, 1, 1, 1, 1, 0}}) {
    EXPECT_EQ(api("Array3DCreate", &array, &bad), invalid_value);
  }
}

TEST_P(Memory, HintsAreChecked) {
  Pointer managed = managed_bytes(100);
  EXPECT_OK(api("MemPrefetchAsync", managed, 100, -1, nullptr));
  EXPECT_EQ(api("MemPrefetchAsync", managed, 101, 0, nullptr), invalid_value);
  EXPECT_EQ(api("MemPrefetchAsync", managed, 100, 2, nullptr), invalid_device);
  EXPECT_EQ(api("MemAdvise", device_bytes(8), 8, 1, 0), invalid_value);
  need_device(1);
  EXPECT_OK(api("MemAdvise", managed, 100, 3, 1));
}

TEST_P(Memory, AResetFreesEverything) {
  Pointer memory = device_bytes(100 * mib);
  Handle stream = new_stream();
  Handle event = new_event();
  ASSERT_OK(wait_for_32(nullptr, pinned_bytes(4), 1, equal));
  ASSERT_OK(api("DevicePrimaryCtxReset", 0));
  use_device(0);
  EXPECT_EQ(free_bytes(), device_memory);
  EXPECT_EQ(free(memory), invalid_value);
  EXPECT_EQ(api("StreamQuery", stream), context_destroyed);
  EXPECT_EQ(api("EventQuery", event), invalid_handle);
  EXPECT_OK(synchronize()) << "the blocked stream is gone too";
  EXPECT_OK(free(device_bytes(1)));
}

ON_DRIVERS(Memory, 0, 5, 6, 7);

}  // namespace
}  // namespace pitchwise::testing
