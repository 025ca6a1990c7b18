#include "plan/hazards.hpp"

#include <gtest/gtest.h>

#include <numeric>

#include "plan/key_sort.hpp"
#include "plan/spans.hpp"
#include "unit/plan/regions.hpp"

namespace pitchwise::plan {
namespace {

Hazards find_hazards(const RegionList& regions) {
  BatchStats stats;
  for (std::size_t index = 0; index < regions.size(); ++index) stats.add(regions[index]);
  return plan::find_hazards(regions, stats);
}

// Random boxes in a few arrays, near each other and far apart, kept free of hazards by noting who
// owns each byte. They form no grid, so the search cannot rely on gaps.
class Scene {
 public:
  explicit Scene(std::uint64_t seed) : random_(seed) {
    const std::size_t arrays = random_.between(1, 3);
    const std::size_t apart = random_.pick({1 << 16, std::size_t{1} << 40});
    for (std::size_t i = 1; i <= arrays; ++i) {
      const bool flat = random_.one_in(2);
      arrays_.push_back({(i * apart) + random_.between(0, 99), random_.between(30, flat ? 200 : 40),
                         flat ? 150U : 30U, flat ? 1U : 20U});
    }
    sources_inside_ = random_.one_in(2);
    for (std::size_t tries = random_.pick({10, 60, 1500}); tries > 0; --tries) {
      const Region region = random_box();
      if (hazards_of(region) == std::pair{false, false}) add(region);
    }
  }

  Region random_box() {
    const Array& from = arrays_[random_.between(0, arrays_.size() - 1)];
    const Array& to = arrays_[random_.between(0, arrays_.size() - 1)];
    const std::size_t width = random_.between(1, 6);
    const std::size_t height = random_.between(1, 6);
    const std::size_t depth = random_.between(1, std::min({from.depth, to.depth, std::size_t{3}}));
    const auto corner = [&](const Array& array) {
      const std::size_t slice = random_.between(0, array.depth - depth);
      const std::size_t row = random_.between(0, array.height - height);
      // Some rows run on into the next.
      return array.base + (((slice * array.height) + row) * array.pitch) +
             random_.between(0, array.pitch - 1);
    };
    const auto stride = [](std::size_t bytes) { return static_cast<std::ptrdiff_t>(bytes); };
    const Address src = corner(from) + (sources_inside_ ? 0 : std::size_t{1} << 50);
    return region_of(src, corner(to), width,
                     {{height, stride(from.pitch), stride(to.pitch)},
                      {depth, stride(from.pitch * from.height), stride(to.pitch * to.height)}});
  }

  // Whether adding it would write a byte twice, and whether it would write a source.
  [[nodiscard]] std::pair<bool, bool> hazards_of(RegionRef region) const {
    const auto meets = [&](Side side, const std::multiset<Address>& others) {
      std::multiset<Address> bytes;
      add_bytes(region, side, bytes);
      return std::ranges::any_of(bytes, [&](Address byte) { return others.contains(byte); });
    };
    return {meets(Side::destination, written_),
            meets(Side::destination, read_) || meets(Side::source, written_) ||
                share_a_byte(region, Side::source, region, Side::destination)};
  }

  RegionList regions;

 private:
  struct Array {
    Address base;
    std::size_t pitch, height, depth;
  };

  void add(RegionRef region) {
    add_bytes(region, Side::source, read_);
    add_bytes(region, Side::destination, written_);
    regions.push_back(region);
  }

  testing::Random random_;
  std::vector<Array> arrays_;
  bool sources_inside_ = false;
  std::multiset<Address> read_;
  std::multiset<Address> written_;
};

TEST(Hazards, AgreeWithComparingEveryByte) {
  std::array<int, 3> seen{};
  for (std::uint64_t seed = 0; seed < 90; ++seed) {
    Scene scene(seed);
    for (int i = 0; i < 25; ++i) {
      const Region extra = scene.random_box();
      const auto [collides, writes_a_source] = scene.hazards_of(extra);
      RegionList regions = scene.regions;
      regions.push_back(extra);
      const Hazards found = find_hazards(regions);
      ASSERT_EQ(found.collision.has_value(), collides) << "seed " << seed << ", box " << i;
      if (const auto collision = found.collision) {
        ASSERT_EQ(collision->second, regions.size() - 1);
        ASSERT_TRUE(
            share_a_byte(regions[collision->first], Side::destination, extra, Side::destination));
        ++seen[0];
      } else {
        ASSERT_EQ(found.writes_a_source, writes_a_source) << "seed " << seed << ", box " << i;
        ++seen[writes_a_source ? 1 : 2];
      }
    }
  }
  for (const int count : seen) EXPECT_GT(count, 50);
}

// Comparing all pairs in these two tests would not end within the time limit.
TEST(Hazards, HalfAMillionColumnsInAFrameThatLeavesNoGap) {
  constexpr std::size_t columns = 500'000;
  constexpr std::size_t rows = 1000;
  constexpr std::size_t pitch = columns + 2;
  RegionList regions;
  const auto add = [&](std::size_t top, std::size_t left, std::size_t height, std::size_t width) {
    regions.push_back(region_of(Address{1} << 50, 4096 + (top * pitch) + left, width,
                                {{height, 0, std::ptrdiff_t{pitch}}}));
  };
  for (std::size_t i = 0; i < columns; ++i) add(1, 1 + (i * 7919 % columns), rows, 1);
  add(0, 0, 1, columns + 1);
  add(0, columns + 1, rows + 1, 1);
  add(rows + 1, 1, 1, columns + 1);
  add(1, 0, rows + 1, 1);
  EXPECT_FALSE(find_hazards(regions).collision);
  add(rows / 2, columns / 3, 1, 1);
  EXPECT_TRUE(find_hazards(regions).collision);
}

TEST(Hazards, HalfAMillionColumnsThatSkipRowsAtTwoRates) {
  constexpr std::size_t columns = 500'000;
  RegionList regions;
  for (std::size_t i = 0; i < columns; ++i) {
    const auto stride = static_cast<std::ptrdiff_t>((2 + (i % 2)) * columns);
    regions.push_back(region_of(Address{1} << 50, 4096 + i, 1, {{200, 0, stride}}));
  }
  EXPECT_FALSE(find_hazards(regions).collision);
}

TEST(Hazards, TilesSideBySideCollideOnceTheyPassThePitch) {
  constexpr std::size_t width = 3;
  constexpr std::size_t fitting = 100;
  RegionList tiles;
  for (std::size_t i = 0; i <= fitting; ++i) {
    EXPECT_FALSE(find_hazards(tiles).collision) << i;
    tiles.push_back(region_of(Address{1} << 40, 4096 + (i * width), width,
                              {{4, 64, std::ptrdiff_t{width * fitting}}}));
    // Leaves room in the range, so that the count of bytes alone shows nothing.
    if (i == 0) tiles.push_back(region_of(Address{1} << 40, 1024, 1, {}));
  }
  const auto collision = find_hazards(tiles).collision;
  ASSERT_TRUE(collision);
  EXPECT_EQ(collision.value_or(Collision{}).first, 0);
  EXPECT_EQ(collision.value_or(Collision{}).second, fitting + 1);
}

TEST(Spans, ArePlannedAsAnyOtherEntries) {
  testing::Random random(1);
  std::array<int, 3> seen{};
  for (int round = 0; round < 300; ++round) {
    const std::size_t count = random.pick({1, 20, 300});
    const std::size_t slots = random.pick({count * count, std::size_t{1} << 30});
    const std::size_t sources = random.pick({1, std::size_t{1} << 40});
    std::vector<unsigned long long> dsts;
    std::vector<unsigned long long> srcs;
    std::vector<std::size_t> sizes;
    while (sizes.size() < count) {
      const bool continues = !sizes.empty() && random.one_in(5);
      dsts.push_back(continues ? dsts.back() + sizes.back() : 1 + random.between(0, 40 * slots));
      srcs.push_back(continues ? srcs.back() + sizes.back()
                               : sources + random.between(0, 40 * slots));
      sizes.push_back(random.between(0, 40));
    }
    if (random.one_in(8)) dsts.back() = dsts.front();
    const auto expected = try_plan_batch(
        count, [&](std::size_t at) { return RegionRef{srcs[at], dsts[at], sizes[at], {}}; });
    const auto planned = try_plan_spans({dsts.data(), srcs.data(), sizes.data(), count});
    ASSERT_EQ(planned.has_value(), expected.has_value()) << round;
    if (!planned || !expected) {
      ++seen[0];
      continue;
    }
    ++seen[planned->writes_a_source ? 1 : 2];
    EXPECT_EQ(planned->writes_a_source, expected->writes_a_source) << round;
    const auto ends = [](const RegionList::Head& head) {
      return std::tuple(head.src, head.dst, head.width);
    };
    EXPECT_TRUE(
        std::ranges::equal(planned->regions.heads(), expected->regions.heads(), {}, ends, ends))
        << round;
  }
  for (const int count : seen) EXPECT_GT(count, 5);
}

TEST(Spans, ThatAreNullOrWrapAreLeftToOtherChecks) {
  for (const unsigned long long bad : {0ULL, ~0ULL - 3}) {
    const unsigned long long good = 4096;
    const std::size_t size = 8;
    EXPECT_FALSE(try_plan_spans({&bad, &good, &size, 1}));
    EXPECT_FALSE(try_plan_spans({&good, &bad, &size, 1}));
  }
}

TEST(KeySort, OrdersByTheUpperHalfAndLosesNothing) {
  testing::Random random(1);
  for (int i = 0; i < 200; ++i) {
    const std::size_t bits = random.between(0, 32);
    const std::size_t zeros = random.between(0, 32 - bits);
    std::vector<std::uint64_t> keys(random.between(0, random.pick({200, 5000})));
    for (std::size_t index = 0; index < keys.size(); ++index) {
      keys[index] = (random.between(0, (std::size_t{1} << bits) - 1) << zeros << 32) | index;
    }
    std::vector<std::uint64_t> expected = keys;
    sort_by_upper_half(keys);
    ASSERT_TRUE(std::ranges::is_sorted(keys, {}, [](std::uint64_t key) { return key >> 32; }));
    std::ranges::sort(keys);
    std::ranges::sort(expected);
    ASSERT_EQ(keys, expected);
  }
}

}  // namespace
}  // namespace pitchwise::plan
