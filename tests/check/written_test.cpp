// Which bytes count as written after random fills and copies, against a flag for each byte.
#include <random>

#include "check/checked.hpp"

namespace pitchwise::testing {
namespace {

constexpr unsigned size = 16384;

struct Modelled {
  Pointer start;
  std::vector<bool> written = std::vector<bool>(size);
};

class Written : public Checked {
 public:
  unsigned below(unsigned limit) { return static_cast<unsigned>(random_() % limit); }

  // Many narrow rows make the checker change from runs to a bitmap.
  void fill_or_copy(Modelled& to, const Modelled& from) {
    const unsigned rows = below(2) == 0 ? 1 : 1 + below(400);
    const unsigned width = 1 + below(rows == 1 ? size : 16);
    const auto place = [&] {
      const unsigned pitch = width + below(16);
      return std::pair(below(size - ((rows - 1) * pitch) - width + 1), pitch);
    };
    const auto [dst, dst_pitch] = place();
    const auto [src, src_pitch] = place();
    const bool fills = below(2) == 0;
    const Rect target{to.start + dst, dst_pitch};
    EXPECT_OK(fills ? fill_2d(a, target, width, rows)
                    : copy_2d(a, target, {from.start + src, src_pitch}, width, rows));
    for (unsigned row = 0; row < rows; ++row) {
      for (unsigned column = 0; column < width; ++column) {
        to.written[dst + (row * dst_pitch) + column] =
            fills || from.written[src + (row * src_pitch) + column];
      }
    }
  }

 private:
  std::mt19937 random_{1};
};
ON_DRIVERS(Written, 0);

TEST_P(Written, CopiesCarryTheStateOfEachByte) {
  Pointer host = pinned_bytes(size);
  // The journal shows each repeat of a finding only up to 100.
  for (int round = 0; round < 80; ++round) {
    std::array<Modelled, 2> both{{{device_bytes(size)}, {device_bytes(size)}}};
    if (round % 4 == 0) {
      ASSERT_OK(set_on(a, both[0].start, 0, size));
      both[0].written.flip();
    }
    for (int step = 0; step < 8; ++step) {
      const unsigned target = below(2);
      fill_or_copy(both[target], both[1 - target]);
    }
    // A download is reported if none of its bytes is written.
    auto [start, written] = both[0];
    std::vector<std::pair<unsigned, unsigned>> holes;
    for (unsigned low = 0, high = 0; low < size; low = high) {
      while (high < size && written[high] == written[low]) ++high;
      if (!written[low]) holes.emplace_back(low, high - low);
      for (const unsigned edge : {low, high - 1}) {
        if (!written[edge]) continue;
        ASSERT_OK(copy_on(a, host, start + edge, 1));
      }
    }
    EXPECT_SILENCE() << "round " << round;
    if (holes.empty()) continue;
    const auto [offset, bytes] = holes[below(static_cast<unsigned>(holes.size()))];
    ASSERT_OK(copy_on(a, host, start + offset, bytes));
    EXPECT_REPORTS(is("uninitialized")) << "round " << round;
  }
}

}  // namespace
}  // namespace pitchwise::testing
