// A batch that several threads plan comes out as it does on one.
#include <numeric>

#include "cpu/threads.hpp"
#include "plan/batch_plan.hpp"
#include "support/random.hpp"
#include "support/refusal.hpp"

namespace pitchwise::plan {
namespace {

class SharedPlanning : public ::testing::TestWithParam<bool> {
 protected:
  static constexpr std::size_t count = 30'000;
  static constexpr Address sources = Address{1} << 40;
  static constexpr Address destinations = Address{1} << 30;

  SharedPlanning() {
    std::vector<std::size_t> slots(count);
    std::iota(slots.begin(), slots.end(), 0);
    testing::Random(1).shuffle(slots);
    for (const std::size_t slot : slots) {
      Region& entry = entries.emplace_back(sources + (entries.size() * 100),
                                           destinations + (slot * 64), 1 + (slot % 16));
      if (GetParam() && slot % 3 != 0) entry.push({1 + (slot % 3), 17, 20});
    }
  }

  [[nodiscard]] BatchPlan planned(std::size_t threads) const {
    const auto entry = [&](std::size_t index) {
      if (entries[index].src == 0) base::fail(ErrorCode::invalid_value, "no source");
      return entries[index].ref();
    };
    return plan_batch(entries.size(), entry, {threads, cpu::run_tasks});
  }

  std::vector<Region> entries;
};
INSTANTIATE_TEST_SUITE_P(Strided, SharedPlanning, ::testing::Bool());

TEST_P(SharedPlanning, ListsTheSameRegions) {
  const BatchPlan alone = planned(1);
  const BatchPlan shared = planned(3);
  ASSERT_EQ(shared.regions.size(), alone.regions.size());
  for (std::size_t index = 0; index < alone.regions.size(); ++index) {
    const RegionRef a = alone.regions[index];
    const RegionRef b = shared.regions[index];
    ASSERT_TRUE(a.src == b.src && a.dst == b.dst && a.width == b.width &&
                std::ranges::equal(a.axes, b.axes))
        << index;
  }
  EXPECT_EQ(shared.stats.bytes, alone.stats.bytes);
  EXPECT_FALSE(shared.writes_a_source);
}

TEST_P(SharedPlanning, JoinsAcrossShares) {
  for (std::size_t index = 0; index < count; ++index)
    entries[index] = {sources + (8 * index), destinations + (8 * index), 8};
  EXPECT_EQ(planned(3).regions.size(), 1U);
}

TEST_P(SharedPlanning, FindsHazardsWithinAndBetweenShares) {
  for (const auto& [first, second] :
       {std::pair{5U, 29'000U}, {15'000U, 15'002U}, {12'000U, 25'000U}}) {
    const Region kept = entries[second];
    entries[second].dst = entries[first].dst;
    EXPECT_TRUE(testing::refuses([&] { return planned(3); }, ErrorCode::overlap,
                                 "entry " + std::to_string(first), second));
    entries[second] = kept;
    entries[first].src = kept.dst;
    EXPECT_TRUE(planned(3).writes_a_source);
    entries[first].src = sources;
  }
}

TEST_P(SharedPlanning, SharesThatEachAscendMayStillCollide) {
  for (std::size_t index = 0; index < count; ++index)
    entries[index].dst = destinations + (index % (count / 2) * 64);
  EXPECT_FALSE(try_plan_batch(count, [&](std::size_t index) { return entries[index].ref(); },
                              {2, cpu::run_tasks}));
}

TEST_P(SharedPlanning, NamesTheFirstInvalidEntry) {
  entries[19'999].src = entries[20'000].src = 0;
  EXPECT_TRUE(
      testing::refuses([&] { return planned(3); }, ErrorCode::invalid_value, "no source", 19'999));
}

}  // namespace
}  // namespace pitchwise::plan
