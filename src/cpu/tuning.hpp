// Every threshold of the CPU engine. docs/performance.md gives the measurements behind them.
#pragma once

#include <algorithm>
#include <cstddef>

#include "cpu/kernels.hpp"
#include "cpu/topology.hpp"

namespace pitchwise::cpu {

/// A footprint is the bytes of all the cache lines that a call touches, on both sides.
struct Tuning {
  Caches caches;

  /// From this footprint, rows are copied in several stripes at once, to overlap their misses.
  std::size_t far_footprint = caches.l2;
  /// From this footprint, stores bypass the cache: little of the result would still be there to
  /// read.
  std::size_t streaming_footprint = caches.l3 / 2;
  /// Between these footprints, probing the operands overrules streaming_footprint. The stores do
  /// not
  /// stream if either end is cached, since the result would be evicted before it is read. If both
  /// are uncached, the stores stream, and the work counts `cold_work` times. Below
  /// them, the probe would be a notable part of a cached copy's time.
  std::size_t least_probed_footprint = 16 * caches.l1;
  std::size_t cold_work = 4;
  std::size_t most_probed_footprint = caches.l3 + (caches.l3 / 2);
  /// From this footprint a copy shows the speed of memory, even where each group of cores has an
  /// L3.
  std::size_t uncached_footprint = 16 * caches.l3;
  /// Rows this wide stream wherever they lie.
  std::size_t always_streaming_width = 3 * line_bytes;
  /// Narrower rows do not stream if they lie more than this many widths apart, since memory is slow
  /// to accept isolated lines. Otherwise they stream if they are whole lines, or are at least
  /// streaming_width wide and share no line with the next.
  std::size_t sparsest_streaming = 4;
  std::size_t streaming_width = line_bytes + (line_bytes / 2);
  /// A packed plane streams from this size.
  std::size_t streaming_plane = 12 * line_bytes;
  /// Contiguous entries of a batch stream from this size.
  std::size_t streaming_span = 8 * line_bytes;

  /// A copy gets one thread for each work_per_thread of work. Its work is its footprint, or
  /// row_work for each row if that is more. Rows that are packed in the destination move
  /// several at a time, and count at most twice their footprint.
  std::size_t work_per_thread = caches.l2 / 2;
  std::size_t row_work = 16;
  /// Threads take tasks of about this much work, so that one which starts late costs little.
  std::size_t work_per_task = 2 * caches.l2;

  /// Very long rows are cut to this width, for stripes and threads to share.
  std::size_t segment_bytes = caches.l1 / 2;
  /// A tile of a transposition, which stays in L1 while it is transposed.
  std::size_t tile_bytes = std::min(caches.l1, max_tile_bytes);
  /// Wider rows are runs of enough whole lines by themselves.
  std::size_t widest_tiled_row = 4 * line_bytes;
  /// One stripe's share of L1 when axes are reordered to reuse lines.
  std::size_t cache_block_bytes = caches.l1 / (2 * stripe_count);
  /// An axis with fewer steps is not worth a kernel call of its own.
  std::size_t short_axis = 8;
  /// Up to this many rows go straight to the row kernel.
  std::size_t few_rows = 128;
  /// Bytes of repeated elements from which a fill copies.
  std::size_t pattern_bytes = std::min(caches.l1 / 4, max_pattern_bytes);

  static constexpr std::size_t max_pattern_bytes = 8192;

  /// Below this, one thread copies with no probe, as if within its L2.
  [[nodiscard]] std::size_t surely_cached_footprint() const {
    return std::min({far_footprint, 2 * work_per_thread, least_probed_footprint});
  }
};

}  // namespace pitchwise::cpu
