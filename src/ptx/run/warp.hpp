// Warp operations, once their lanes have come to them.
#pragma once

#include <bit>

#include "ptx/kernel_abi.hpp"

namespace pitchwise::ptx {

/// One bit for each lane of a warp.
using Lanes = std::uint32_t;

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

/// Leaves the results of these lanes' request in the exchange. Lane 0 is thread `first`.
void answer_warp(Request request, Exchange& exchange, std::uint32_t first, Lanes lanes);

}  // namespace pitchwise::ptx
