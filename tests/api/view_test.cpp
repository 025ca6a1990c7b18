#include <gmock/gmock.h>

#include <numeric>
#include <pitchwise/pitchwise.hpp>

#include "support/refusal.hpp"

namespace pitchwise::testing {
namespace {

using ::testing::Each;
using ::testing::ElementsAre;

class Api : public ::testing::Test {
 protected:
  Api() { std::iota(numbers.begin(), numbers.end(), 0); }

  static std::vector<int> elements_of(const View& view) {
    std::vector<int> result(std::accumulate(view.shape().begin(), view.shape().end(),
                                            std::size_t{1}, std::multiplies{}));
    copy({.from = view, .to = {result.data(), view.shape()}});
    return result;
  }

  std::array<int, 12> numbers{};
  std::array<int, 12> zeros{};
  View grid{numbers.data(), {3, 4}};
  View blank{zeros.data(), {3, 4}};
};

TEST_F(Api, ViewsSelectWhatTheirNamesSay) {
  EXPECT_THAT(elements_of(grid.slice({1, 3}, {1, 3})), ElementsAre(5, 6, 9, 10));
  EXPECT_THAT(elements_of(grid.slice({}, {1, Range::to_end, 2})), ElementsAre(1, 3, 5, 7, 9, 11));
  EXPECT_THAT(elements_of(grid.slice({0, 2}, {0, 2}).permute({1, 0})), ElementsAre(0, 4, 1, 5));
  EXPECT_THAT(elements_of(grid.slice({2, 3}).flip(1)), ElementsAre(11, 10, 9, 8));
  EXPECT_THAT(elements_of(grid.slice({1, 3}, {0, 1}).broadcast({2, 2, 2})),
              ElementsAre(4, 4, 8, 8, 4, 4, 8, 8));
  EXPECT_THAT(elements_of(View{&numbers[7], {}}), ElementsAre(7));
}

TEST_F(Api, EmptyWorkSucceedsWithNoPointers) {
  const View nothing{static_cast<int*>(nullptr), {3, 0}};
  EXPECT_NO_THROW(copy({nothing, nothing}));
  EXPECT_NO_THROW(fill(nothing, 1));
  EXPECT_NO_THROW(copy(Batch{}));
  EXPECT_NO_THROW(copy(Plan{Batch{}}));
  EXPECT_NO_THROW(copy(Plan({nothing, nothing}), {}));
  EXPECT_NO_THROW(copy_batch(static_cast<const vendor::hip::hipMemcpy3DBatchOp*>(nullptr), 0));
}

TEST_F(Api, BadViewsAreRefusedWhenMade) {
  const auto invalid = [](const auto& call, std::string_view words) {
    return refuses(call, ErrorCode::invalid_value, words);
  };
  EXPECT_TRUE(invalid([&] { return View{zeros.data(), std::vector(9, 1)}; }, "9 axes"));
  EXPECT_TRUE(invalid([&] { return View{zeros.data(), {3, 4}, {4}}; }, "strides (4) has 1"));
  EXPECT_TRUE(invalid([&] { return View::untyped(zeros.data(), 0, {3}); }, "element size is 0"));
  EXPECT_TRUE(invalid([&] { return grid.slice({}, {2, 5}); }, "[2, 5) is not within axis 1"));
  EXPECT_TRUE(invalid([&] { return grid.slice({-1, 2}); }, "[-1, 2)"));
  EXPECT_TRUE(invalid([&] { return grid.slice({0, -1}); }, "[0, -1)"));
  EXPECT_TRUE(invalid([&] { return grid.slice({0, 2, 0}); }, "step of axis 0 is 0"));
  EXPECT_TRUE(invalid([&] { return grid.slice({}, {}, {0, 1}); }, "no axis 2"));
  EXPECT_TRUE(invalid([&] { return grid.permute({0, 0}); }, "(0, 0)"));
  EXPECT_TRUE(invalid([&] { return grid.permute({0}); }, "(0)"));
  EXPECT_TRUE(invalid([&] { return grid.flip(2); }, "no axis 2"));
  EXPECT_TRUE(invalid([&] { return grid.broadcast({3, 8}); }, "(3, 4) does not stretch to (3, 8)"));
  EXPECT_TRUE(invalid([&] { return grid.broadcast({4}); }, "does not stretch"));
}

TEST_F(Api, SizesThatOverflowAreRefused) {
  constexpr std::size_t big = std::size_t{1} << 32;
  const auto overflows = [](const auto& call, std::string_view words) {
    return refuses(call, ErrorCode::overflow, words);
  };
  EXPECT_TRUE(
      overflows([&] { return View{zeros.data(), {big, big}}; }, "(4294967296, 4294967296)"));
  EXPECT_TRUE(overflows([&] { return View{zeros.data(), {-1}}; }, "18446744073709551615"));
  EXPECT_TRUE(overflows([&] { return View{zeros.data(), {big + 1}, {big}}; }, "strides"));
  EXPECT_TRUE(overflows([&] { return grid.broadcast({big, big, 3, 4}); }, "overflows"));
  const View below_zero{zeros.data(), {3, 4}, {-(std::ptrdiff_t{1} << 54), 4}};
  EXPECT_TRUE(overflows([&] { copy({below_zero, blank}); }, "copy: from at"));
}

TEST_F(Api, BadCopiesAndFillsWriteNothing) {
  const auto invalid = [](const Copy& ends, std::string_view words) {
    return refuses([&] { copy(ends); }, ErrorCode::invalid_value, words);
  };
  const View null{static_cast<int*>(nullptr), {5, 4}};
  EXPECT_TRUE(invalid({null.slice({2, 5}), blank}, "copy: from.data is null"));
  EXPECT_TRUE(invalid({grid, null.slice({2, 5}).flip(0)}, "copy: to.data is null"));
  EXPECT_TRUE(invalid({grid.permute({1, 0}), blank}, "shape (4, 3), but to has shape (3, 4)"));
  EXPECT_TRUE(invalid({View{numbers.data(), {12}}, blank}, "shape (12), but to has shape (3, 4)"));
  EXPECT_TRUE(invalid({View::untyped(numbers.data(), 2, {3, 4}), blank}, "2-byte elements"));
  EXPECT_TRUE(invalid({grid, View{std::as_const(zeros).data(), {3, 4}}}, "const"));
  const View folded{zeros.data(), {3, 4}, {12, 4}};
  EXPECT_TRUE(refuses([&] { copy({grid, folded}); }, ErrorCode::overlap,
                      "overlaps itself: to.strides are (12, 4) for shape (3, 4)"));
  EXPECT_TRUE(refuses([&] { fill(folded, 1); }, ErrorCode::overlap, "fill: "));
  EXPECT_TRUE(refuses([&] { fill(blank, 1L); }, ErrorCode::invalid_value, "value has 8 bytes"));
  EXPECT_TRUE(refuses([&] { fill(blank.flip(0), 1.0F); }, ErrorCode::invalid_value,
                      "value is floating-point, but to has integer elements"));
  EXPECT_TRUE(refuses([&] { fill(blank, nullptr, 4); }, ErrorCode::invalid_value, "value is null"));
  EXPECT_THAT(zeros, Each(0));
}

TEST_F(Api, ABatchSurvivesARefusedEntryACopyAndAMove) {
  Batch batch;
  batch.add({grid.slice({0, 1}), blank.slice({2, 3})});
  EXPECT_TRUE(refuses([&] { batch.add({grid, blank.slice({0, 1})}); }, ErrorCode::invalid_value,
                      "Batch::add: entry 1: from has shape", 1));
  Batch duplicate = batch;
  batch.clear();
  EXPECT_EQ(batch.size(), 0U);
  const Batch moved = std::move(duplicate);
  EXPECT_EQ(moved.size(), 1U);
  copy(moved);
  EXPECT_THAT(zeros, ElementsAre(0, 0, 0, 0, 0, 0, 0, 0, 0, 1, 2, 3));
}

TEST_F(Api, APlanRefusesBasesThatItCannotUse) {
  Batch batch;
  batch.add({grid, blank});
  EXPECT_TRUE(refuses([&] { copy(Plan(batch), {numbers.data(), zeros.data()}); },
                      ErrorCode::invalid_value, "made without bases"));
  const Plan plan(batch, {numbers.data(), zeros.data()});
  EXPECT_TRUE(refuses([&] { copy(plan, {numbers.data(), nullptr}); }, ErrorCode::invalid_value,
                      "bases.to is null"));
  EXPECT_TRUE(
      refuses([&] { copy(plan, {reinterpret_cast<void*>(~std::uintptr_t{8}), zeros.data()}); },
              ErrorCode::overflow, "bases.from"));
  EXPECT_THAT(zeros, Each(0));
}

}  // namespace
}  // namespace pitchwise::testing
