// The Checker of the native API.
#include <gmock/gmock.h>

#include <pitchwise/pitchwise.hpp>
#include <thread>

#include "check/kernels.hpp"
#include "check/races.hpp"

namespace pitchwise::testing {
namespace {

using ::testing::AllOf;
using ::testing::ElementsAre;
using ::testing::Field;
using ::testing::HasSubstr;
using ::testing::IsEmpty;
using Byte = unsigned char;

auto is(const char* kind, const char* part) {
  return AllOf(Field(&Finding::kind, kind), Field(&Finding::text, HasSubstr(part)));
}

class Native : public ::testing::Test {
 public:
  void race_on(const Buffer& buffer) const {
    allow_races(buffer.data(), 64);
    a.fill(buffer, Byte{1});
    b.fill(buffer, Byte{2});
    device.wait();
  }

  Device device = Device::open("cpu");
  Stream a = device.stream();
  Stream b = device.stream();
};

TEST_F(Native, ARaceNamesItsLinesAndBufferAndIsCounted) {
  const Checker checker;
  const Buffer frame = device.allocate<Byte>({64}, {.label = "frame\x1b[2J"});
  for (int round = 0; round < 3; ++round) race_on(frame);
  const std::vector<Finding> findings = checker.findings();
  ASSERT_THAT(findings, ElementsAre(is("race", "native_test.cpp:")));
  EXPECT_EQ(findings[0].count, 3);
  EXPECT_FALSE(findings[0].is_warning);
  EXPECT_THAT(findings[0].text, AllOf(HasSubstr("Stream::after"), HasSubstr("frame"),
                                      ::testing::Not(HasSubstr("\x1b"))));
  EXPECT_THAT(findings[0].json, HasSubstr(R"("kind":"race")"));
}

TEST_F(Native, EachCheckerSeesItsOwnTime) {
  const Buffer older = device.allocate<Byte>({64});
  race_on(older);
  const Checker outer;
  EXPECT_THAT(outer.findings(), IsEmpty());
  race_on(older);
  {
    const Checker inner;
    EXPECT_THAT(inner.findings(), IsEmpty());
    race_on(older);
    EXPECT_EQ(inner.findings().size(), 1);
  }
  race_on(older);
  EXPECT_EQ(outer.findings().size(), 3);
}

TEST_F(Native, WhatTheApiDefinesIsSilent) {
  const Checker checker;
  const Buffer buffer = device.allocate<Byte>({64});
  Byte* bytes = buffer.as<Byte>();
  std::fill_n(bytes, 64, 1);  // the host may write a software device's memory
  std::vector<Byte> pageable(32);
  a.launch(device.load(check_ptx).kernel("move"), {.block = 32}, pageable.data(), 0U, bytes, 0U);
  a.copy({.from = View(bytes, {32}), .to = View(bytes + 8, {32})});
  b.after(a.mark());
  b.fill(buffer, Byte{2});
  b.wait();
  EXPECT_THAT(checker.findings(), IsEmpty());
  EXPECT_THAT(pageable, ::testing::Each(1));
}

TEST_F(Native, ARefusalIsThrownAndFound) {
  const Checker checker;
  const Buffer buffer = device.allocate<Byte>({64});
  EXPECT_THROW(a.fill(View(buffer.as<Byte>(), {65}), Byte{1}), Error);
  EXPECT_THAT(checker.findings(), ElementsAre(is("out-of-bounds", "Stream::fill")));
}

TEST_F(Native, ALateScheduleShowsTheHostOldData) {
  const Checker checker({.schedule = Schedule::late, .hang_timeout = {}});
  Byte result = 0;
  a.fill(View(&result, {1}), Byte{1});
  std::this_thread::sleep_for(std::chrono::milliseconds(20));
  EXPECT_EQ(result, 0);
  a.wait();
  EXPECT_EQ(result, 1);
}

TEST_F(Native, ASeedGivesOneOrder) {
  const auto winner = [&](std::uint64_t seed) {
    const Checker checker({.schedule = Schedule::random, .seed = seed});
    Byte last = 0;
    a.fill(View(&last, {1}), Byte{1});
    b.fill(View(&last, {1}), Byte{2});
    device.wait();
    return last;
  };
  std::set<Byte> winners;
  for (std::uint64_t seed = 0; seed < 16; ++seed) {
    winners.insert(winner(seed));
    EXPECT_EQ(winner(seed), winner(seed));
  }
  EXPECT_THAT(winners, ElementsAre(1, 2));
}

TEST_F(Native, AStalledWaitThrows) {
  const Checker checker({.hang_timeout = std::chrono::milliseconds(200)});
  std::uint32_t word = 0;
  a.wait_until(&word, Until::equal, 1);
  EXPECT_THROW(a.wait(), Error);
  EXPECT_THAT(checker.findings(), ElementsAre(is("stall", "to equal 1, and it holds 0")));
  std::atomic_ref(word).store(1);
  while (!a.idle()) std::this_thread::yield();
}

TEST_F(Native, BadOptionsAreRefused) {
  EXPECT_THROW(Checker({.hang_timeout = std::chrono::milliseconds(-1)}), Error);
}

}  // namespace
}  // namespace pitchwise::testing
