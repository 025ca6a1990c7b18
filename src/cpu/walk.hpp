// Feeding the cells of a region to its kernels.
#pragma once

#include "cpu/engine.hpp"

namespace pitchwise::cpu {

/// The part of some work from begin / whole to end / whole.
struct Share {
  std::size_t begin = 0;
  std::size_t end = 1;
  std::size_t whole = 1;
};

inline Lane lane_at(plan::Address src, plan::Address dst) {
  return {reinterpret_cast<const std::uint8_t*>(src), reinterpret_cast<std::uint8_t*>(dst)};
}

/// Copies a share of a folded region whose ends do not overlap. Shares that meet end to end
/// cover it exactly. The caller fences after Reach::streaming.
void walk(plan::RegionRef region, Share share, Reach reach, const Engine& engine);

/// Whether a region is done sooner than its best kernel could be chosen.
inline bool is_small(plan::RegionRef region, const Tuning& tuning) {
  return region.axes.size() == 1 && region.axes[0].extent <= tuning.few_rows &&
         region.axes[0].extent * region.width <= tuning.segment_bytes;
}

inline void walk_small(plan::RegionRef region, const Engine& engine) {
  const plan::Axis& axis = region.axes[0];
  const Lane lane = lane_at(region.src, region.dst);
  Cells cells;
  cells.width = region.width;
  cells.src_pitch = axis.src;
  cells.dst_pitch = axis.dst;
  engine.kernels.rows(region.width).near(&lane, axis.extent, cells);
}

}  // namespace pitchwise::cpu
