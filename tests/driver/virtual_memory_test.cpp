// Reserving, creating and mapping. tests/source has the checker's part, and a second process.
#include <unistd.h>

#include "driver/driver.hpp"

namespace pitchwise::testing {
namespace {

class VirtualMemory : public Driver {
 protected:
  static constexpr unsigned readable = 1;
  static constexpr unsigned writable = 3;
  static constexpr unsigned as_descriptor = 1;

  void SetUp() override {
    Driver::SetUp();
    ASSERT_OK(api("MemGetAllocationGranularity", &granule, &properties, 0));
    ASSERT_OK(api("MemAddressReserve", &range, 4 * granule, 0, nullptr, 0));
  }

  [[nodiscard]] Handle create() const {
    Handle memory = nullptr;
    EXPECT_OK(api("MemCreate", &memory, granule, &properties, 0));
    return memory;
  }
  [[nodiscard]] int grant(std::size_t index, unsigned flags) const {
    const abi::AccessDescriptor access{properties.location, flags};
    return api("MemSetAccess", at(index), granule, &access, 1);
  }
  /// Releases the handle.
  void map(std::size_t index, Handle memory) const {
    EXPECT_OK(api("MemMap", at(index), granule, 0, memory, 0));
    EXPECT_OK(api("MemRelease", memory));
    EXPECT_OK(grant(index, writable));
  }
  void unmap(std::size_t index, std::size_t count = 1) const {
    EXPECT_OK(api("MemUnmap", at(index), count * granule));
  }
  [[nodiscard]] Pointer at(std::size_t index) const { return range + (index * granule); }
  [[nodiscard]] std::size_t free_memory() const {
    std::size_t free = 0;
    std::size_t total = 0;
    EXPECT_OK(api("MemGetInfo", &free, &total));
    return free;
  }

  abi::MemoryProperties properties{1, 0, {abi::Location::device, 0}, nullptr, {}};
  std::size_t granule = 0;
  Pointer range = nullptr;
};
ON_DRIVERS(VirtualMemory, 0, 6, 7);

TEST_P(VirtualMemory, ACopySpansMappingsAndTheirMemoryGoesBack) {
  const std::size_t before = free_memory();
  map(0, create());
  map(1, create());
  EXPECT_EQ(free_memory(), before - (2 * granule));
  const Bytes bytes = random_bytes(random, 1000);
  EXPECT_OK(copy(at(1) - 400, bytes.data(), bytes.size()));
  EXPECT_EQ(read(at(1) - 400, bytes.size()), bytes);
  EXPECT_EQ(copy(at(2) - 400, bytes.data(), bytes.size()), invalid_value);
  EXPECT_EQ(api("MemAddressFree", range, 4 * granule), invalid_value);
  unmap(0, 2);
  EXPECT_EQ(free_memory(), before);
  EXPECT_OK(api("MemAddressFree", range, 4 * granule));
}

TEST_P(VirtualMemory, TwoMappingsShowTheSameBytes) {
  map(0, create());
  Handle memory = nullptr;
  ASSERT_OK(api("MemRetainAllocationHandle", &memory, at(0) + 5));
  map(2, memory);
  const Bytes bytes = random_bytes(random, 100);
  EXPECT_OK(copy(at(0) + 9, bytes.data(), bytes.size()));
  unmap(0);
  EXPECT_EQ(read(at(2) + 9, bytes.size()), bytes);
  unmap(2);
}

TEST_P(VirtualMemory, AMappingNeedsAccess) {
  Handle memory = create();
  ASSERT_OK(api("MemMap", range, granule, 0, memory, 0));
  unsigned char byte = 0;
  unsigned long long flags = 9;
  for (const unsigned access : {0U, readable, writable, 0U}) {
    if (flags != 9) {
      EXPECT_OK(grant(0, access));
    }
    EXPECT_OK(api("MemGetAccess", &flags, &properties.location, range));
    EXPECT_EQ(flags, access);
    EXPECT_EQ(copy(&byte, range, 1), access != 0 ? success : invalid_value);
    EXPECT_EQ(copy(range, &byte, 1), access == writable ? success : invalid_value);
    EXPECT_OK(synchronize());
  }
  unmap(0);
  EXPECT_OK(api("MemRelease", memory));
}

TEST_P(VirtualMemory, AGraphOutlivesTheMemoryBehindItsAddresses) {
  map(0, create());
  Handle stream = new_stream();
  Handle graph = nullptr;
  ASSERT_OK(begin_capture(stream));
  EXPECT_OK(set_on(stream, range, 7, 100));
  ASSERT_OK(api("StreamEndCapture", stream, &graph));
  Handle executable = instantiate(graph);
  unmap(0);
  if (is_drop_in()) {
    EXPECT_OK(api("GraphLaunch", executable, stream));
    EXPECT_EQ(api("StreamSynchronize", stream), illegal_address);
  }
  map(0, create());
  EXPECT_OK(api("GraphLaunch", executable, stream));
  EXPECT_OK(api("StreamSynchronize", stream));
  EXPECT_EQ(read(range, 100), Bytes(100, 7));
  unmap(0);
}

TEST_P(VirtualMemory, AWaitOnAWordThatIsUnmappedFails) {
  if (!is_drop_in()) GTEST_SKIP() << "a GPU would fault";
  map(0, create());
  Handle stream = new_stream();
  EXPECT_OK(wait_for_32(stream, range, 1, equal));
  unmap(0);
  EXPECT_EQ(api("StreamSynchronize", stream), illegal_address);
}

TEST_P(VirtualMemory, QueriesTellTheMappingFromTheRange) {
  map(1, create());
  Pointer start = nullptr;
  std::size_t size = 0;
  EXPECT_OK(api("MemGetAddressRange", &start, &size, at(1) + 8));
  EXPECT_EQ(std::pair(start, size), std::pair(at(1), granule));
  constexpr int range_start = 11;
  EXPECT_OK(api("PointerGetAttribute", &start, range_start, at(1) + 8));
  EXPECT_EQ(start, range);
  EXPECT_EQ(api("MemGetAddressRange", &start, &size, at(0)), not_found);
  unmap(1);
}

TEST_P(VirtualMemory, ADescriptorLeadsBackToTheMemory) {
  int descriptor = -1;
  Handle plain = create();
  EXPECT_EQ(api("MemExportToShareableHandle", &descriptor, plain, as_descriptor, 0), invalid_value);
  EXPECT_OK(api("MemRelease", plain));

  properties.requestedHandleTypes = as_descriptor;
  Handle memory = create();
  ASSERT_OK(api("MemExportToShareableHandle", &descriptor, memory, as_descriptor, 0));
  map(0, memory);
  const Bytes bytes = random_bytes(random, 100);
  EXPECT_OK(copy(range, bytes.data(), bytes.size()));
  EXPECT_OK(synchronize());
  unmap(0);

  const auto import = [&](int number) {
    return api("MemImportFromShareableHandle", &memory,
               rocm() == 6 ? &number : handle(static_cast<std::uintptr_t>(number)), as_descriptor);
  };
  ASSERT_OK(import(descriptor));
  close(descriptor);
  map(1, memory);
  EXPECT_EQ(read(at(1), bytes.size()), bytes);
  unmap(1);
  EXPECT_EQ(import(STDERR_FILENO), invalid_value);
}

TEST_P(VirtualMemory, RefusesWhatDoesNotFit) {
  Handle memory = nullptr;
  Pointer other = nullptr;
  EXPECT_EQ(api("MemCreate", &memory, granule + 1, &properties, 0), invalid_value);
  EXPECT_EQ(api("MemCreate", &memory, std::size_t{1} << 42, &properties, 0), out_of_memory);
  EXPECT_EQ(api("MemAddressReserve", &other, granule, 3 * granule, nullptr, 0), invalid_value);
  EXPECT_EQ(api("MemAddressReserve", &other, std::size_t{1} << 62, 0, nullptr, 0), out_of_memory);
  memory = create();
  EXPECT_EQ(api("MemMap", range + 512, granule, 0, memory, 0), invalid_value);
  EXPECT_EQ(api("MemMap", range, 2 * granule, 0, memory, 0), invalid_value);
  EXPECT_EQ(api("MemMap", at(4), granule, 0, memory, 0), invalid_value);
  EXPECT_OK(api("MemMap", range, granule, 0, memory, 0));
  EXPECT_EQ(api("MemMap", range, granule, 0, memory, 0), invalid_value);
  EXPECT_EQ(grant(1, writable), invalid_value);
  EXPECT_EQ(api("MemUnmap", range, granule / 2), invalid_value);
  EXPECT_EQ(free(range), invalid_value);
  unmap(0);
  EXPECT_OK(api("MemRelease", memory));
  EXPECT_EQ(api("MemRelease", memory), invalid_value);
}

}  // namespace
}  // namespace pitchwise::testing
