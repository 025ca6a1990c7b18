// Situations that users of CUDA and HIP have met, at their real sizes and with this machine's
// kernels. The engine's caches are fixed, so that the choices asserted are the same everywhere.
#include <gmock/gmock.h>

#include <numeric>

#include "cpu/passes.hpp"
#include "support/engines.hpp"
#include "support/model.hpp"

namespace pitchwise::testing {
namespace {

namespace cuda = vendor::cuda;
namespace hip = vendor::hip;
using ::testing::ContainsRegex;
using ::testing::HasSubstr;
using ::testing::Not;

std::size_t kernel_calls = 0;
std::size_t cells_moved = 0;

void count_call(const cpu::Stripe* /*lanes*/, std::size_t count, const cpu::Cells& /*cells*/) {
  ++kernel_calls;
  cells_moved += count;
}

class FieldCase : public ::testing::Test {
 protected:
  static constexpr std::size_t capacity = std::size_t{70} << 20;

  // Returns the copy as views, having checked it as a CUDA_MEMCPY2D.
  Copy copy_2d(std::size_t width, std::size_t rows, std::size_t src_pitch, std::size_t dst_pitch) {
    const auto placed = [&](std::size_t pitch, Arena& arena) {
      return Layout{width, {rows}, {static_cast<std::ptrdiff_t>(pitch)}}.placed(arena, random);
    };
    const Copy ends{placed(src_pitch, source), placed(dst_pitch, destination)};
    cuda::CUDA_MEMCPY2D descriptor{};
    descriptor.srcMemoryType = descriptor.dstMemoryType = cuda::CU_MEMORYTYPE_HOST;
    descriptor.srcHost = ends.from.data();
    descriptor.srcPitch = src_pitch;
    descriptor.dstHost = const_cast<void*>(ends.to.data());
    descriptor.dstPitch = dst_pitch;
    descriptor.WidthInBytes = width;
    descriptor.Height = rows;
    expect_copy(ends, destination);
    copy(descriptor);
    EXPECT_TRUE(destination.as_expected());
    return ends;
  }

  cpu::Config machine{cpu::best_kernels(), {}};
  UsingEngine engine{machine, 2};
  Random random{1};
  Arena source{capacity};
  Arena destination{capacity};
};

TEST_F(FieldCase, C1MillionsOfNarrowRowsTakeAFewKernelCalls) {
  cpu::Config counting = machine;
  counting.kernels.row_sets.fill({count_call, count_call, count_call, 1});
  counting.kernels.deinterleave = [](std::size_t, std::size_t) {
    return cpu::KernelSet{count_call, count_call, count_call, 1};
  };
  for (const auto& [width, rows] : {std::pair{1U, 1'048'576U}, {12U, 2'097'152U}}) {
    const Copy ends = copy_2d(width, rows, width == 1 ? 2 : 32, width);
    const UsingEngine counted(counting, 1);
    kernel_calls = cells_moved = 0;
    copy(ends);
    EXPECT_EQ(cells_moved, rows);
    EXPECT_LE(kernel_calls, 32U);
  }
}

TEST_F(FieldCase, C2OddWidthsPitchesAndOffsetsGetTheSameKernel) {
  for (const auto& [width, pitch] : {std::pair{1024U, 2048U}, {1042U, 2048U}, {1042U, 2085U}}) {
    EXPECT_THAT(explain(copy_2d(width, 8192, pitch, width)),
                ContainsRegex("wide rows .*, 8192 rows .*, 4 lanes, streaming stores"));
  }
}

TEST_F(FieldCase, C3EntriesThatContinueTheOneBeforeAreJoined) {
  constexpr std::size_t entries = 120'000;
  constexpr std::size_t size = 48;
  constexpr std::size_t run = 1000;
  std::byte* src = source.place(entries * size, random);
  std::byte* dst = destination.place((entries * size) + (entries / run), random);
  std::vector<Copy> copies;
  Batch batch;
  for (std::size_t i = 0; i < entries; ++i) {
    copies.push_back({View{src + (i * size), {size}}, View{dst + (i * size) + (i / run), {size}}});
    batch.add(copies.back());
  }
  expect_copies(copies, destination);
  copy(batch);
  EXPECT_TRUE(destination.as_expected());
  EXPECT_THAT(explain(Plan(batch)), HasSubstr("joins to  120 regions"));
}

TEST_F(FieldCase, C4AHaloIsOneSubmissionAndGhostCellsAreNoOverlap) {
  constexpr std::size_t cells = 64;
  const Shape padded{cells + 2, cells + 2, cells + 2};
  constexpr std::size_t grid_bytes = (cells + 2) * (cells + 2) * (cells + 2) * 8;
  constexpr std::size_t halo_bytes = grid_bytes - (cells * cells * cells * 8);
  std::byte* memory = destination.place(grid_bytes + halo_bytes, random);
  const View grid = View::untyped(memory, 8, padded);
  const std::array inner{Range{1, 2}, Range{1, cells + 1}, Range{cells, cells + 1}};
  const std::array opposite_ghost{Range{cells + 1, cells + 2}, Range{1, cells + 1}, Range{0, 1}};

  std::vector<Copy> pack;
  std::vector<Copy> wrap;
  std::byte* packed = memory + grid_bytes;
  for (std::size_t i = 0; i < 27; ++i) {
    if (i == 13) continue;
    const View from = grid.slice(inner[i / 9], inner[i / 3 % 3], inner[i % 3]);
    pack.push_back({from, View::untyped(packed, 8, from.shape())});
    packed += bytes_of(from).size();
    wrap.push_back({from, grid.slice(opposite_ghost[i / 9], opposite_ghost[i / 3 % 3],
                                     opposite_ghost[i % 3])});
  }
  for (const std::vector<Copy>& copies : {pack, wrap}) {
    Batch batch;
    for (const Copy& ends : copies) batch.add(ends);
    expect_copies(copies, destination);
    copy(batch);
    EXPECT_TRUE(destination.as_expected());
    EXPECT_THAT(explain(Plan(batch)), Not(HasSubstr("temporary")));
  }
  EXPECT_THAT(explain(Copy{grid.slice({0, 9}), grid.slice({8, 17}).flip(0)}),
              HasSubstr("temporary"));
}

TEST_F(FieldCase, C5SwappingXAndYOfWideCellsIsTiled) {
  constexpr std::size_t bytes = std::size_t{63} * 128 * 129 * 24;
  const Copy ends{View::untyped(source.place(bytes, random), 24, {129, 128, 63}).permute({0, 2, 1}),
                  View::untyped(destination.place(bytes, random), 24, {129, 63, 128})};
  expect_copy(ends, destination);
  copy(ends);
  EXPECT_TRUE(destination.as_expected());
  EXPECT_THAT(explain(ends), HasSubstr("transpose in tiles"));
  EXPECT_THAT(explain(ends), Not(HasSubstr("narrow rows")));
}

TEST_F(FieldCase, C6OffsetsCountBytes) {
  std::array<double, 64> cube{};
  std::iota(cube.begin(), cube.end(), 0.0);
  const std::array<double, 16> second_plane{1,  5,  9,  13, 17, 21, 25, 29,
                                            33, 37, 41, 45, 49, 53, 57, 61};
  std::array<double, 16> plane{};
  hip::HIP_MEMCPY3D descriptor{};
  descriptor.srcMemoryType = descriptor.dstMemoryType = hip::hipMemoryTypeHost;
  descriptor.srcHost = cube.data();
  descriptor.srcXInBytes = 8;
  descriptor.srcPitch = 32;
  descriptor.dstHost = plane.data();
  descriptor.dstPitch = descriptor.WidthInBytes = 8;
  descriptor.srcHeight = descriptor.dstHeight = descriptor.Height = descriptor.Depth = 4;
  copy(descriptor);
  EXPECT_EQ(plane, second_plane);

  plane = {};
  copy(hip::hipMemcpy3DParms{nullptr,
                             {8, 0, 0},
                             {cube.data(), 32, 32, 4},
                             nullptr,
                             {0, 0, 0},
                             {plane.data(), 8, 8, 4},
                             {8, 4, 4},
                             hip::hipMemcpyDefault});
  EXPECT_EQ(plane, second_plane);
}

}  // namespace
}  // namespace pitchwise::testing
