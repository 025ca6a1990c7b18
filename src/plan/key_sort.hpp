#pragma once

#include <algorithm>
#include <bit>
#include <cstdint>
#include <span>

namespace pitchwise::plan {

/// How far numbers below `limit` must be shifted right to fit the upper 32 bits of a key.
constexpr int key_shift(std::uint64_t limit) {
  return std::max(0, 32 - std::countl_zero(limit - 1));
}

/// A radix sort by the upper 32 bits; ties end in any order. It takes linear time and a scratch
/// copy of the keys. A comparison sort would take longer than the small copies that are being
/// ordered.
void sort_by_upper_half(std::span<std::uint64_t> keys);

}  // namespace pitchwise::plan
