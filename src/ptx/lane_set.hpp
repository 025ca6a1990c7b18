// Sets of the lanes of a warp.
#pragma once

#include <bit>
#include <cstdint>

namespace pitchwise::ptx {

/// One bit for each lane of a warp.
using Lanes = std::uint32_t;

inline constexpr Lanes all_lanes = ~Lanes{0};

inline std::uint32_t lowest(Lanes lanes) {
  return static_cast<std::uint32_t>(std::countr_zero(lanes));
}

/// A mask of the lowest `count` lanes, from 0 to 32.
constexpr Lanes first_lanes(std::uint32_t count) {
  return static_cast<Lanes>((std::uint64_t{1} << count) - 1);
}

template <class Visit>
void for_lanes(Lanes lanes, const Visit& visit) {
  for (; lanes != 0; lanes &= lanes - 1) visit(lowest(lanes));
}

}  // namespace pitchwise::ptx
