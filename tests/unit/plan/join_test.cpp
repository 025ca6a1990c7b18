#include "plan/join.hpp"

#include <gtest/gtest.h>

#include "unit/plan/regions.hpp"

namespace pitchwise::plan {
namespace {

void expect_region(RegionRef region, Address src, Address dst, std::size_t width,
                   const std::vector<Axis>& axes) {
  EXPECT_EQ(region.src, src);
  EXPECT_EQ(region.dst, dst);
  EXPECT_EQ(region.width, width);
  EXPECT_EQ(std::vector(region.axes.begin(), region.axes.end()), axes);
}

RegionList joined(std::initializer_list<Region> regions) {
  RegionList list;
  for (const Region& region : regions) append_joined(list, region);
  join_interleaved(list);
  return list;
}

TEST(Fold, MergesWhatIsContiguousInAnyOrderAndDirection) {
  expect_region(region_of(100, 900, 4, {{5, 24, 24}, {1, 7, 9}, {6, 4, 4}}), 100, 900, 120, {});
  expect_region(region_of(100, 900, 4, {{6, -4, -4}}), 80, 880, 24, {});
  expect_region(region_of(100, 900, 4, {{3, 8, 4}, {5, 24, 12}}), 100, 900, 4, {{15, 8, 4}});
}

TEST(Fold, KeepsWhatIsContiguousOnOneSideOnly) {
  expect_region(region_of(100, 900, 4, {{6, 4, -4}}), 120, 880, 4, {{6, -4, 4}});
  expect_region(region_of(100, 900, 4, {{5, 25, 12}, {3, 8, 4}}), 100, 900, 4,
                {{3, 8, 4}, {5, 25, 12}});
}

TEST(Join, TilesSideBySideAndBandsOneBelowAnother) {
  const RegionList list =
      joined({region_of(100, 9000, 8, {{4, 64, 32}}), region_of(108, 9008, 5, {{4, 64, 32}}),
              region_of(356, 9128, 13, {{2, 64, 32}}), region_of(484, 9192, 13)});
  ASSERT_EQ(list.size(), 1U);
  expect_region(list[0], 100, 9000, 13, {{7, 64, 32}});
}

TEST(Join, KeepsTheAxesThatEarlierRegionsShare) {
  const RegionList list =
      joined({region_of(100, 5000, 8, {{4, 64, 32}}), region_of(900, 9000, 8, {{4, 64, 32}}),
              region_of(1156, 9128, 8, {{4, 64, 32}}), region_of(1412, 9256, 8, {{4, 64, 32}})});
  ASSERT_EQ(list.size(), 2U);
  expect_region(list[0], 100, 5000, 8, {{4, 64, 32}});
  expect_region(list[1], 900, 9000, 8, {{12, 64, 32}});
}

TEST(Join, SortingJoinsContiguousNeighbours) {
  RegionList list =
      joined({region_of(108, 908, 8), region_of(500, 916, 8), region_of(100, 900, 8)});
  list.sort_and_join();
  ASSERT_EQ(list.size(), 2U);
  expect_region(list[0], 100, 900, 16, {});
}

TEST(Join, LeavesNeighboursApartThatWouldWriteAByteTwice) {
  EXPECT_EQ(joined({region_of(100, 9000, 8, {{4, 64, 12}}), region_of(108, 9008, 8, {{4, 64, 12}})})
                .size(),
            2U);
}

TEST(Join, LargeInterleavedRegionsArePairedWhereverTheyAreListed) {
  const RegionList list =
      joined({region_of(1000, 1 << 30, 8, {{4096, 512, 8}}), region_of(1 << 28, 1 << 29, 100),
              region_of(1200, (1 << 30) + 40'000, 8, {{4096, 512, 8}})});
  ASSERT_EQ(list.size(), 2U);
  expect_region(list[0], 1000, 1 << 30, 8, {{4096, 512, 8}, {2, 200, 40'000}});
  EXPECT_EQ(joined({region_of(1000, 1 << 30, 8, {{4096, 512, 8}}),
                    region_of(1200, (1 << 30) + 800, 8, {{4096, 512, 8}})})
                .size(),
            2U);
}

}  // namespace
}  // namespace pitchwise::plan
