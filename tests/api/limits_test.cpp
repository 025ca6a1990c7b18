// Offsets past 2 and 4 GiB, in address space of which only the rows in use are ever backed.
#include <gtest/gtest.h>
#include <sys/mman.h>

#include <pitchwise/pitchwise.hpp>

namespace pitchwise {
namespace {

constexpr std::size_t gib = std::size_t{1} << 30;

class FarOffsets : public ::testing::Test {
 protected:
  static constexpr std::size_t size = 10 * gib;

  void SetUp() override {
    void* mapped = mmap(nullptr, size, PROT_READ | PROT_WRITE,
                        MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0);
    if (mapped == MAP_FAILED) GTEST_SKIP() << "this system does not overcommit 10 GiB";
    memory = static_cast<char*>(mapped);
  }
  void TearDown() override {
    if (memory != nullptr) munmap(memory, size);
  }

  char* memory = nullptr;
};

TEST_F(FarOffsets, APitchPast4GiB) {
  vendor::cuda::CUDA_MEMCPY2D descriptor{};
  descriptor.srcMemoryType = descriptor.dstMemoryType = vendor::cuda::CU_MEMORYTYPE_HOST;
  descriptor.srcHost = "abcdef";
  descriptor.srcPitch = descriptor.WidthInBytes = 3;
  descriptor.dstHost = memory;
  descriptor.dstXInBytes = (2 * gib) + 1;
  descriptor.dstPitch = (4 * gib) + 5;
  descriptor.Height = 2;
  copy(descriptor);
  EXPECT_STREQ(memory + (2 * gib) + 1, "abc");
  EXPECT_STREQ(memory + (6 * gib) + 6, "def");
}

TEST_F(FarOffsets, ProductsOfRocm5s32BitFields) {
  vendor::hip5::HIP_MEMCPY3D descriptor{};
  descriptor.srcHost = "abcdef";
  descriptor.dstHost = memory;
  descriptor.WidthInBytes = 3;
  descriptor.Height = 1;
  descriptor.Depth = 2;
  descriptor.dstPitch = descriptor.dstHeight = 1U << 16;
  descriptor.dstZ = descriptor.dstY = 1;
  copy(descriptor);
  EXPECT_STREQ(memory + (4 * gib) + (1U << 16), "abc");
  EXPECT_STREQ(memory + (8 * gib) + (1U << 16), "def");
}

TEST_F(FarOffsets, ManyRowsUpwardsAndDownwardsOnAllThreads) {
  constexpr std::size_t rows = 2000;
  constexpr std::size_t width = 1000;
  constexpr std::size_t pitch = size / rows;
  std::vector<char> packed(rows * width);
  for (std::size_t i = 0; i < packed.size(); ++i) packed[i] = static_cast<char>(i % 251);
  const View spread{memory, {rows, width}, {pitch, 1}};
  copy({.from = {packed.data(), {rows, width}}, .to = spread.flip(0)});
  for (std::size_t row = 0; row < rows; ++row) {
    ASSERT_EQ(std::string_view(memory + ((rows - 1 - row) * pitch), width),
              std::string_view(&packed[row * width], width));
  }

  std::vector<char> back(packed.size());
  Batch batch;
  for (std::size_t row = 0; row < rows; ++row) {
    batch.add(
        {.from = spread.flip(0).slice({row, row + 1}), .to = {&back[row * width], {1, width}}});
  }
  copy(batch);
  EXPECT_EQ(back, packed);
}

}  // namespace
}  // namespace pitchwise
