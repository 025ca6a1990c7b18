#include <numeric>

#include "support/engines.hpp"
#include "support/model.hpp"
#include "support/refusal.hpp"

namespace pitchwise::testing {
namespace {

using Indices = std::vector<std::int64_t>;

class IndexedBlocks : public OnEveryEngine {
 protected:
  Indices some_of(std::size_t extent, std::size_t count, bool may_repeat) {
    Indices indices(may_repeat ? count : extent);
    std::iota(indices.begin(), indices.end(), 0);
    for (std::int64_t& index : indices)
      index = may_repeat ? static_cast<std::int64_t>(random.between(0, extent - 1)) : index;
    random.shuffle(indices);
    indices.resize(count);
    return indices;
  }

  ::testing::AssertionResult copies(const Blocks& from, const Blocks& to) {
    const std::size_t count = to.indices ? to.indices->size() : to.view.shape()[0];
    std::vector<Copy> each;
    each.reserve(count);
    const auto block = [](const Blocks& blocks, std::size_t position) {
      const auto index =
          blocks.indices ? static_cast<std::size_t>((*blocks.indices)[position]) : position;
      return blocks.view.slice({index, index + 1});
    };
    for (std::size_t position = 0; position < count; ++position) {
      each.push_back({block(from, position), block(to, position)});
    }
    expect_copies(each, destination);
    on_gpu() ? run([&] { stream.copy_blocks(from, to); }) : copy_blocks(from, to);
    return as_expected() << "; " << describe({from.view, to.view});
  }

  // `place` gives the two views, for so many blocks each.
  template <class Place>
  ::testing::AssertionResult copies_some(std::size_t most, const Place& place) {
    const std::size_t kind = random.between(0, 2);
    const std::size_t count = random.between(1, most);
    const std::size_t sources = kind == 0 ? count : random.between(1, most);
    const std::size_t destinations = kind == 1 ? count : random.between(count, most);
    const Indices from = some_of(sources, count, true);
    const Indices to = some_of(destinations, count, false);
    const Copy ends = place(sources, destinations);
    return copies({ends.from, kind == 0 ? std::nullopt : std::optional(std::span(from))},
                  {ends.to, kind == 1 ? std::nullopt : std::optional(std::span(to))});
  }
};

RUN_ON_EVERY_ENGINE(IndexedBlocks);

TEST_P(IndexedBlocks, RowsOfEveryWidth) {
  for (std::size_t width = 1; width < 3000; width += width < 140 ? 1 : 61) {
    const auto rows = [&](std::size_t count) {
      const auto pitch = static_cast<std::ptrdiff_t>(width + random.pick({0, 0, 5}));
      return Layout{width, {count}, {random.one_in(5) ? -pitch : pitch}};
    };
    ASSERT_TRUE(copies_some(width < 140 ? 200 : 24, [&](std::size_t from, std::size_t to) {
      return Copy{rows(from).placed(source, random), rows(to).placed(destination, random)};
    }));
  }
}

TEST_P(IndexedBlocks, AnyLayoutsAndEndsThatOverlap) {
  for (int i = 0; i < 300; ++i) {
    const std::size_t element = random.pick({1, 2, 4, 8, 24});
    const auto block = random_shape(random, 4, (random.pick({8, 60, 1500}) / element) + 1);
    const auto blocks = [&](std::size_t count) {
      auto shape = block;
      shape.insert(shape.begin(), count);
      return random_layout(random, element, shape);
    };
    ASSERT_TRUE(copies_some(12, [&](std::size_t sources, std::size_t destinations) {
      const Layout to = blocks(destinations);
      const Layout from = sources == destinations && random.one_in(2) ? to : blocks(sources);
      if (random.one_in(2))
        return Copy{from.placed(source, random), to.placed(destination, random)};
      std::byte* memory = destination.place(std::max(from.span(), to.span()), random);
      return Copy{from.at(memory), to.at(memory)};
    }));
  }
}

TEST_P(IndexedBlocks, WithinOneArray) {
  const View cache = Layout{40, {50}, {40}}.placed(destination, random);
  EXPECT_TRUE(copies({cache, Indices{1, 2, 1}}, {cache, Indices{7, 0, 49}}));
  EXPECT_TRUE(copies({cache, Indices{1, 2, 3}}, {cache, Indices{2, 3, 1}}));
}

TEST(Blocks, IndicesMayLieInTheDestination) {
  Indices values{2, 0, 3, 1};
  const Indices far{1000, 2000, 3000, 4000};
  copy_blocks({View{far.data(), {4}}}, {View{values.data(), {4}}, values});
  EXPECT_EQ(values, (Indices{2000, 4000, 1000, 3000}));
}

TEST(Blocks, BadArgumentsWriteNothing) {
  const std::vector<char> ones(1 << 20, 1);
  std::vector<char> zeros(1 << 20);
  const View from{ones.data(), {4, 2}};
  const View to{zeros.data(), {4, 2}};
  const auto is_refused = [&](const Blocks& source, const Blocks& destination, ErrorCode code,
                              const char* words) {
    return refuses([&] { copy_blocks(source, destination); }, code, words);
  };
  using enum ErrorCode;
  EXPECT_TRUE(is_refused({from, Indices{0, 1, 2, 4}}, {to}, out_of_bounds,
                         "from.indices[3] is 4, but there are 4"));
  EXPECT_TRUE(is_refused({from}, {to, Indices{0, -1, 2, 3}}, out_of_bounds, "to.indices[1] is -1"));
  EXPECT_TRUE(
      is_refused({from.slice({0, 0}), Indices{0}}, {to, Indices{0}}, out_of_bounds, "there are 0"));
  EXPECT_TRUE(is_refused({from}, {to, Indices{0, 3, 2, 3}}, overlap,
                         "to.indices[1] and to.indices[3] are both 3"));
  EXPECT_TRUE(is_refused({View{ones.data(), {2}}}, {View{zeros.data(), {1 << 20}}, Indices{9, 9}},
                         overlap, "are both 9"));
  EXPECT_TRUE(
      is_refused({from}, {to, Indices{0}}, invalid_value, "from has 4 blocks, but to has 1"));
  EXPECT_TRUE(
      is_refused({from.slice({}, {0, 1})}, {to, Indices{0, 1, 2, 3}}, invalid_value, "shape"));
  EXPECT_TRUE(is_refused({from}, {from, Indices{0, 1, 2, 3}}, invalid_value, "const"));
  EXPECT_TRUE(is_refused({from}, {View{zeros.data(), {4, 2}, {1, 1}}, Indices{0, 1, 2, 3}}, overlap,
                         "overlaps itself"));
  EXPECT_TRUE(is_refused({View{ones.data(), {}}}, {to}, invalid_value, "from.view has no axis"));
  copy_blocks({from, Indices{}}, {to, Indices{}});
  EXPECT_EQ(std::ranges::count(zeros, 0), 1 << 20);
}

}  // namespace
}  // namespace pitchwise::testing
