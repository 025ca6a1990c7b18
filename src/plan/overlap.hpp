// Whether strided regions share a byte. Answers are exact: interleaved rows do not overlap.
#pragma once

#include <cstdint>

#include "plan/region.hpp"

namespace pitchwise::plan {

/// The question is NP-hard, so the search gives up after 2^22 steps plus 16 for each row, or 2^26.
/// Only many axes whose unrelated strides interleave come near that; pitched layouts take a few
/// steps.
enum class Overlap : std::uint8_t { no, yes, unknown };

Overlap overlap(RegionRef a, Side side_a, RegionRef b, Side side_b);

/// Whether each destination stride of a folded region is at least the span of the axes inside it,
/// so that rows are disjoint and come in address order.
inline bool nests(RegionRef region) {
  std::size_t span = region.width;
  for (const Axis& axis : region.axes) {
    const auto stride = static_cast<std::size_t>(axis.dst);
    if (stride < span) return false;
    span += stride * (axis.extent - 1);
  }
  return true;
}

/// Whether a folded region writes some byte twice.
Overlap self_overlap(RegionRef region);

/// Whether a region may write a byte that it reads.
inline bool ends_overlap(RegionRef region) {
  return region.bounds(Side::source).meets(region.bounds(Side::destination)) &&
         overlap(region, Side::source, region, Side::destination) != Overlap::no;
}

}  // namespace pitchwise::plan
