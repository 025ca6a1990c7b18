#include <numeric>

#include "support/engines.hpp"
#include "support/model.hpp"
#include "support/refusal.hpp"

namespace pitchwise::testing {
namespace {

std::ptrdiff_t stride(std::size_t bytes) { return static_cast<std::ptrdiff_t>(bytes); }

class Views : public OnEveryEngine {
 protected:
  std::size_t random_element() {
    return random.pick({1, 1, 2, 3, 4, 4, 8, 8, 12, 16, 24, 64, random.between(1, 300)});
  }

  ::testing::AssertionResult copies(const Copy& ends) {
    expect_copy(ends, destination);
    copy(ends);
    return as_expected() << "; " << describe(ends);
  }

  ::testing::AssertionResult copies(const Layout& from, const Layout& to) {
    return copies({from.placed(source, random), to.placed(destination, random)});
  }
};
RUN_ON_EVERY_ENGINE(Views);

TEST_P(Views, RandomLayoutsCopyAsAByteLoopDoes) {
  for (int i = 0; i < 1200; ++i) {
    const std::size_t element = random_element();
    const auto shape = random_shape(random, max_rank, 30'000 / element);
    Layout from = random_layout(random, element, shape);
    for (std::ptrdiff_t& step : from.strides) step = random.one_in(12) ? 0 : step;
    if (random.one_in(10)) from = wild_layout(random, element, shape, 3 * element);
    ASSERT_TRUE(copies(from, random_layout(random, element, shape)));
  }
}

TEST_P(Views, EveryWidthAtPackedOddAndAlignedPitches) {
  for (std::size_t width = 1; width < 5000; width += width < 270 ? 1 : 63) {
    const auto pitch = [&] {
      return stride(random.pick({width, width + random.between(1, 70), (width + 127) / 64 * 64}));
    };
    for (const std::size_t rows :
         {random.between(1, 5), random.between(6, width < 270 ? 70 : 12)}) {
      ASSERT_TRUE(copies({width, {rows}, {pitch()}}, {width, {rows}, {pitch()}}));
    }
  }
}

TEST_P(Views, WholeLinesAndLongRows) {
  for (int i = 0; i < 40; ++i) {
    const std::size_t width = 64 * random.pick({1, 2, 3, 8, 16, 17, 70, 600});
    const std::size_t rows = random.between(1, (100'000 / width) + 1);
    ASSERT_TRUE(copies({width, {rows}, {stride(width + random.between(0, 5))}},
                       {width, {rows}, {stride(width + (64 * random.between(0, 2)))}}));
  }
}

TEST_P(Views, NarrowRowsPackAndSpreadAtEveryShortPitch) {
  for (std::size_t width = 1; width <= 16; width += width < 8 ? 1 : random.between(1, 3)) {
    for (std::ptrdiff_t pitch = -17; pitch <= 33; ++pitch) {
      for (const std::size_t rows : {random.between(60, 200), random.between(1, 5000 / width)}) {
        const Layout packed{width, {rows}, {stride(width)}};
        const Layout spread{width, {rows}, {pitch}};
        ASSERT_TRUE(copies(spread, packed));
        if (std::abs(pitch) >= stride(width)) {
          ASSERT_TRUE(copies(packed, spread));
        }
      }
    }
  }
}

TEST_P(Views, PixelsSplitIntoPlanesAndMergeBack) {
  for (const std::size_t element : {1U, 2U, 4U, 8U}) {
    for (int i = 0; i < 24; ++i) {
      const std::size_t planes = random.between(2, 4);
      const std::size_t count = random.between(1, 3000 / element);
      const std::size_t bytes = count * element;
      const std::vector shape{random.between(1, 2), count, planes};
      const auto plane = stride(random.pick({bytes, bytes + element, (bytes + 63) / 64 * 64}));
      const Layout pixels{
          element,
          shape,
          {stride((bytes * planes) + 8), stride(element * planes), stride(element)}};
      const Layout planar{
          element, shape, {plane * 5, stride(element), random.one_in(2) ? plane : -plane}};
      ASSERT_TRUE(copies(pixels, planar));
      ASSERT_TRUE(copies(planar, pixels));
    }
  }
}

TEST_P(Views, Transpositions) {
  for (const std::size_t element : {1U, 2U, 3U, 4U, 8U, 12U, 16U, 24U, 63U, 64U}) {
    for (int i = 0; i < 24; ++i) {
      const auto extent = [&] {
        return random.between(2, random.pick({4, 40, 64 + (256 / element)}));
      };
      const std::size_t rows = extent();
      const std::size_t columns = rows <= 4 ? random.between(2, 4000 / element) : extent();
      const auto padding = [&](std::size_t bytes) {
        return stride(random.pick({bytes, bytes, bytes + 5, (bytes + 63) / 64 * 64}));
      };
      const Layout wide{element, {rows, columns}, {padding(columns * element), stride(element)}};
      const Layout tall{element, {rows, columns}, {stride(element), padding(rows * element)}};
      ASSERT_TRUE(copies(wide, tall));
      ASSERT_TRUE(copies(tall, wide));
    }
  }
}

TEST_P(Views, ChannelsAreReorderedDroppedRepeatedAndMirrored) {
  for (int i = 0; i < 500; ++i) {
    const std::size_t element = random.pick({1, 1, 1, 2, 3, 4});
    const std::size_t channels = random.between(1, random.pick({4, 4, 16 / element}));
    const std::size_t pixel = channels * element;
    const std::size_t width = random.between(1, random.pick({20, 100, 6000 / pixel}));
    const std::vector shape{random.between(1, width > 100 ? 3 : 12), width, channels};
    const auto either_way = [&](std::size_t bytes) {
      return random.one_in(2) ? stride(bytes) : -stride(bytes);
    };
    const std::size_t step = element * random.pick({1, 1, 1, 0, 2});
    const std::size_t apart = std::max(channels * step, element) + random.pick({0, 0, element, 1});
    const Layout from{
        element,
        shape,
        {either_way((width * apart) + random.pick({0, 7})), either_way(apart), either_way(step)}};
    const Layout to{
        element,
        shape,
        {stride((width * pixel) + random.pick({0, 0, 3, 64})), stride(pixel), stride(element)}};
    ASSERT_TRUE(copies(from, to));
  }
}

TEST_P(Views, PackedTensorsArePermuted) {
  for (int i = 0; i < 150; ++i) {
    const std::size_t element = random.pick({1, 1, 2, 4, 8, 3, 11, 40, 100});
    std::vector<std::size_t> shape;
    for (std::size_t left = 40'000 / element; left >= 2 && shape.size() < max_rank;
         left /= shape.back()) {
      shape.push_back(random.between(2, std::min(left, random.pick({4, 9, 20, 70, 700}))));
    }
    const auto packed = [&](bool flips) {
      std::vector<std::size_t> order(shape.size());
      std::iota(order.begin(), order.end(), 0);
      random.shuffle(order);
      Layout layout{element, shape, std::vector<std::ptrdiff_t>(shape.size())};
      for (std::size_t bytes = element; const std::size_t axis : order) {
        layout.strides[axis] = flips && random.one_in(3) ? -stride(bytes) : stride(bytes);
        bytes *= shape[axis];
      }
      return layout;
    };
    ASSERT_TRUE(copies(packed(random.one_in(3)), packed(false)));
  }
}

TEST_P(Views, OverlappingEndsCopyAsThroughATemporary) {
  for (int i = 0; i < 600; ++i) {
    const std::size_t element = random_element();
    const auto shape = random_shape(random, 4, 8000 / element);
    const Layout to = random_layout(random, element, shape);
    const Layout from = random.one_in(2) ? to : random_layout(random, element, shape);
    const std::size_t apart = random.between(0, random.pick({2, 3 * element, to.span()}));
    std::byte* memory = destination.place(apart + std::max(from.span(), to.span()), random);
    const std::size_t ahead = random.pick({0, apart});
    ASSERT_TRUE(copies({from.at(memory + ahead), to.at(memory + apart - ahead)}));
  }
}

TEST_P(Views, ADestinationIsRefusedExactlyWhenItOverlapsItself) {
  int refused = 0;
  constexpr int cases = 1000;
  for (int i = 0; i < cases; ++i) {
    const std::size_t element = random.between(1, 4);
    const auto shape = random_shape(random, 5, 60);
    const Copy ends{random_layout(random, element, shape).placed(source, random),
                    wild_layout(random, element, shape, 40).placed(destination, random)};
    if (!writes_twice({&ends, 1})) {
      ASSERT_TRUE(copies(ends));
      continue;
    }
    ++refused;
    ASSERT_TRUE(refuses([&] { copy(ends); }, ErrorCode::overlap, "to.strides")) << describe(ends);
    ASSERT_TRUE(as_expected());
  }
  EXPECT_GT(refused, cases / 20);
  EXPECT_LT(refused, cases / 2);
}

TEST_P(Views, FillsSetEveryElementAndNothingElse) {
  for (int i = 0; i < 500; ++i) {
    const std::size_t element = random.one_in(40) ? random.between(2000, 20'000) : random_element();
    const auto shape = random_shape(random, max_rank, 60'000 / element);
    const View to = random_layout(random, element, shape).placed(destination, random);
    std::byte* value = source.place(element, random);
    if (random.one_in(4)) {
      source.fill({value, element}, *Arena::readable(value));
    }
    // The value may be one of the elements being filled.
    const void* from = random.one_in(5) ? to.data() : value;
    const Copy ends{View::untyped(from, element, {}).broadcast(shape), to};
    expect_copy(ends, destination);
    fill(to, Arena::readable(from), element);
    ASSERT_TRUE(as_expected()) << describe(ends);
  }
}

}  // namespace
}  // namespace pitchwise::testing
