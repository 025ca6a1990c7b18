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

/// Copies a share of a folded region whose ends do not overlap. Shares that meet end to end cover
/// it exactly. The caller fences after CacheMode::streaming.
void copy_share(plan::RegionRef region, Share share, CacheMode mode, const Config& config);

/// Whether copying a region takes less time than choosing its best kernel would.
inline bool is_small(const plan::RegionRef& region, const Tuning& tuning) {
  return region.rows() <= tuning.few_rows && region.bytes() <= tuning.segment_bytes;
}

void run_outer_axes(Kernel kernel, const plan::RegionRef& region);

/// Runs a single-stripe row kernel over all of a region, on this thread.
inline void run_row_kernel(Kernel kernel, const plan::RegionRef& region) {
  if (region.axes.size() > 1) return run_outer_axes(kernel, region);
  const Stripe stripe = stripe_at(region.src, region.dst);
  const bool one_row = region.axes.empty();
  Cells cells;
  cells.width = region.width;
  cells.src_pitch = one_row ? 0 : region.axes[0].src;
  cells.dst_pitch = one_row ? 0 : region.axes[0].dst;
  kernel(&stripe, one_row ? 1 : region.axes[0].extent, cells);
}

/// Copies a region with the plain row kernel, on this thread.
inline void copy_rows(const plan::RegionRef& region, const Config& config) {
  run_row_kernel(config.kernels.rows(region.width).near, region);
}

/// Starts to fetch the lines at both ends of each row, on both sides.
void prefetch_rows(const plan::RegionRef& region);

}  // namespace pitchwise::cpu
