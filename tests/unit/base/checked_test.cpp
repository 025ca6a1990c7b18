#include "base/checked.hpp"

#include <gtest/gtest.h>

#include <limits>

#include "base/settings.hpp"

namespace pitchwise::base {
namespace {

constexpr std::size_t most = std::numeric_limits<std::size_t>::max();

TEST(Checked, RemembersAnOverflowThatWrapsBackIntoRange) {
  EXPECT_FALSE((Checked(most) + 2).fits());
  EXPECT_FALSE((Checked(std::size_t{1} << 32) * (std::size_t{1} << 32) + 1).fits());
  EXPECT_FALSE((Checked(1) + (Checked(most) + 1) * 0).fits());
}

TEST(Checked, FitsUpToTheLimit) {
  EXPECT_TRUE((Checked(max_bytes - 1) + 1).fits());
  EXPECT_FALSE((Checked(max_bytes) + 1).fits());
  EXPECT_EQ((Checked(6) * 7 + 1).value(), 43U);
}

TEST(Checked, HelpersHoldAtTheExtremes) {
  EXPECT_EQ(magnitude(std::numeric_limits<std::ptrdiff_t>::min()), std::size_t{1} << 63);
  EXPECT_EQ(scale(most, most - 1, most), most - 1);
}

TEST(Settings, ACountIsDigitsAndNothingElse) {
  EXPECT_EQ(parse_count("0012"), 12U);
  for (const char* text : {"", "max", "-1", "+1", " 1", "1 ", "1.5", "99999999999999999999"}) {
    EXPECT_EQ(parse_count(text), std::nullopt) << text;
  }
}

}  // namespace
}  // namespace pitchwise::base
