// Which kernel runs, as explain() reports it, on a machine with fixed caches.
#include <gmock/gmock.h>

#include <pitchwise/pitchwise.hpp>

#include "support/engines.hpp"

namespace pitchwise::testing {
namespace {

using ::testing::ContainsRegex;
using ::testing::HasSubstr;

class Choice : public ::testing::Test {
 protected:
  static constexpr std::size_t many = std::size_t{1} << 24;

  static std::string of(std::size_t element, Shape shape, Strides from, Strides to,
                        std::uintptr_t apart = std::uintptr_t{1} << 44) {
    constexpr std::uintptr_t start = std::uintptr_t{1} << 44;
    return explain(Copy{View::untyped(reinterpret_cast<void*>(start), element, shape, from),
                        View::untyped(reinterpret_cast<void*>(start + apart), element, shape, to)});
  }

  cpu::Config machine{cpu::best_kernels(), {}};
  UsingEngine engine{machine, 4};
};

TEST_F(Choice, VectorKernelsForPackedSides) {
  if (!machine.kernels.deinterleave(1, 2)) GTEST_SKIP() << "this CPU has no vector target";
  EXPECT_THAT(of(1, {many}, {2}, {1}), HasSubstr("de-interleave"));
  EXPECT_THAT(of(1, {many}, {1}, {2}), HasSubstr("spread"));
  EXPECT_THAT(of(3, {many}, {4}, {3}), HasSubstr("shuffle"));
  EXPECT_THAT(of(2, {many}, {-2}, {2}), HasSubstr("shuffle"));
  EXPECT_THAT(of(1, {many, 3}, {1, many}, {3, 1}), HasSubstr("kernel    interleave"));
  EXPECT_THAT(of(1, {many, 3}, {3, 1}, {1, many}), HasSubstr("kernel    split"));
  EXPECT_THAT(of(1, {many, 3}, {4, 1}, {1, many}), ContainsRegex("shuffle.*in blocks"));
  EXPECT_THAT(of(1, {many, 3}, {3, -1}, {3, 1}), HasSubstr("shuffle"));
  EXPECT_THAT(of(4, {4096, 30, 20}, {4, 16384, 491520}, {2400, 80, 4}), HasSubstr("transpose"));
}

TEST_F(Choice, StoresStreamOnlyWhenLargeAndMostlyWholeLines) {
  EXPECT_THAT(of(64, {many}, {64}, {128}), HasSubstr("streaming stores"));
  EXPECT_THAT(of(64, {50'000}, {64}, {128}), HasSubstr("4 lanes, cached stores"));
  EXPECT_THAT(of(64, {1000}, {64}, {128}), HasSubstr("1 lane, cached stores"));
  EXPECT_THAT(of(64, {many}, {64}, {130}), HasSubstr("cached stores"));
}

TEST_F(Choice, OnlyMiddleSizesLookAtTheCache) {
  EXPECT_THAT(of(64, {50'000}, {64}, {128}), HasSubstr("if both ends are found uncached"));
  EXPECT_THAT(of(64, {100'000}, {64}, {128}), HasSubstr("unless either end is found"));
  EXPECT_THAT(of(64, {many}, {64}, {128}), ::testing::Not(HasSubstr("found")));
}

TEST_F(Choice, ThreadsGrowWithTheWork) {
  EXPECT_THAT(of(4, {1000}, {64}, {128}), HasSubstr("threads   1 of 4"));
  EXPECT_THAT(of(64, {10'000}, {64}, {128}), HasSubstr("threads   2 of 4"));
  EXPECT_THAT(of(64, {many}, {64}, {128}), HasSubstr("threads   4 of 4"));
}

TEST_F(Choice, OnlyEndsThatShareAByteLeaveTheFastPath) {
  EXPECT_THAT(of(24, {many}, {48}, {48}, 24), ::testing::Not(HasSubstr("temporary")));
  EXPECT_THAT(of(24, {many}, {48}, {48}, 23), HasSubstr("temporary"));
  EXPECT_THAT(of(1000, {many}, {1024}, {1024}, 1024), HasSubstr("in the safe order"));
  EXPECT_THAT(of(24, {many}, {48}, {48}, 0), HasSubstr("no byte would change"));
}

}  // namespace
}  // namespace pitchwise::testing
