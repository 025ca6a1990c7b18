#include "plan/overlap.hpp"

#include <gtest/gtest.h>

#include "unit/plan/regions.hpp"

namespace pitchwise::plan {
namespace {

TEST(Overlap, AgreesWithComparingEveryByte) {
  testing::Random random(1);
  int overlapping = 0;
  constexpr int cases = 20'000;
  for (int i = 0; i < cases; ++i) {
    const auto stride = [&] { return static_cast<std::ptrdiff_t>(random.between(0, 120)) - 60; };
    Region region(10'000, 10'000 + random.between(0, 40), random.between(1, 4));
    for (std::size_t rank = random.between(0, 3); rank > 0; --rank) {
      const std::ptrdiff_t src = stride();
      region.push({random.between(1, 4), src, random.one_in(2) ? src : stride()});
    }
    region.fold();
    const bool expected = share_a_byte(region, Side::source, region, Side::destination);
    overlapping += expected ? 1 : 0;
    ASSERT_EQ(overlap(region, Side::source, region, Side::destination),
              expected ? Overlap::yes : Overlap::no)
        << "case " << i;
  }
  EXPECT_GT(overlapping, cases / 10);
  EXPECT_LT(overlapping, cases * 9 / 10);
}

TEST(Overlap, HugeInterleavedRegionsNeedNoWalk) {
  constexpr std::size_t rows = std::size_t{1} << 40;
  EXPECT_FALSE(ends_overlap(region_of(4096, 4104, 8, {{rows, 16, 16}})));
  EXPECT_TRUE(ends_overlap(region_of(4096, 4103, 8, {{rows, 16, 16}})));
  EXPECT_FALSE(ends_overlap(region_of(4096, 4097, 1, {{rows, 6, 4}})));
  EXPECT_EQ(self_overlap(region_of(0, 4096, 8, {{rows, 8, 7}})), Overlap::yes);
}

TEST(Overlap, AxesThatInterleaveWithoutCollidingAreNoSelfOverlap) {
  const Region region = region_of(0, 4096, 1, {{3, 1, 2}, {2, 3, 3}});  // bytes 0 2 4 and 3 5 7
  EXPECT_FALSE(nests(region));
  EXPECT_EQ(self_overlap(region), Overlap::no);
}

}  // namespace
}  // namespace pitchwise::plan
