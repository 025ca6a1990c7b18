#pragma once

#include <algorithm>
#include <bit>
#include <cstdint>
#include <span>

namespace pitchwise::plan {

/// The low bits that numbers below `limit` must lose to fit the upper half of a key.
constexpr int key_shift(std::uint64_t limit) {
  return std::max(0, 32 - std::countl_zero(limit - 1));
}

/// Sorts by the upper 32 bits; ties end in any order. It takes linear time and a scratch copy of
/// the keys, where a comparison sort would take longer than the small copies being ordered.
void sort_by_upper_half(std::span<std::uint64_t> keys);

}  // namespace pitchwise::plan
