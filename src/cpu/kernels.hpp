// The inner loops, compiled once for each instruction set in simd/. A kernel's source and
// destination never overlap.
#pragma once

#include <array>
#include <cstddef>
#include <cstdint>

#include "plan/region_list.hpp"

// For kernels whose loads take in the gaps between rows, which other threads may be writing. Those
// bytes are dropped, so it is no race, but ThreadSanitizer cannot know that.
#define PITCHWISE_READS_GAPS __attribute__((no_sanitize("thread")))

namespace pitchwise::cpu {

inline constexpr std::size_t line_bytes = 64;
/// A thread divides a large copy into this many stripes and alternates between them, so that their
/// cache misses overlap. One core needs about four to keep memory busy.
inline constexpr std::size_t stripe_count = 4;
/// Rows up to this width have a kernel that moves them with no loop.
inline constexpr std::size_t widest_narrow_row = 128;
/// Processors permute bytes only within lanes of this size, and 4-byte words across lanes. Narrower
/// rows have kernels for a packed side.
inline constexpr std::size_t lane_bytes = 16;
inline constexpr std::size_t widest_repeated_row = lane_bytes / 2;
/// The most that a tile of a transposition holds.
inline constexpr std::size_t max_tile_bytes = std::size_t{32} << 10;

/// Elements whose size divides this can be filled from a register.
inline constexpr std::size_t fill_period = 16;

/// Which variant of a kernel runs. `near` expects the data in L2. `far` expects misses, and
/// overlaps them with stripes and prefetches. `streaming` also uses non-temporal stores.
enum class CacheMode : std::uint8_t { near, far, streaming };

/// How many packed cells from `start` it takes to come to a cache line's start; 0 if no count does.
constexpr std::size_t cells_to_line(plan::Address start, std::size_t cell_bytes) {
  for (std::size_t cells = 0; cells < line_bytes; ++cells) {
    if ((start + (cells * cell_bytes)) % line_bytes == 0) return cells;
  }
  return 0;
}

/// Where one stripe starts. explain() calls a stripe a lane.
struct Stripe {
  const std::uint8_t* src;
  std::uint8_t* dst;
};

inline Stripe stripe_at(plan::Address src, plan::Address dst) {
  return {reinterpret_cast<const std::uint8_t*>(src), reinterpret_cast<std::uint8_t*>(dst)};
}

struct Period;
struct Shuffle;
struct Tile;

/// A kernel moves cells that lie a pitch apart. A cell is a row, unless the kernel says otherwise.
struct Cells {
  std::size_t width = 0;
  std::ptrdiff_t src_pitch = 0;
  std::ptrdiff_t dst_pitch = 0;
  /// Within a cell of several rows: the axis along which the destination is packed, and the one
  /// along which the source is closest.
  plan::Axis along_dst = {};
  plan::Axis along_src = {};
  /// The tables of the kernels that have any.
  const Shuffle* shuffle = nullptr;
  const Period* period = nullptr;
  const Tile* tile = nullptr;
};

/// Moves `count` cells in each stripe.
using Kernel = void (*)(const Stripe* stripes, std::size_t count, const Cells& cells);

struct KernelSet {
  Kernel near = nullptr;       ///< one stripe
  Kernel far = nullptr;        ///< `stripes` stripes
  Kernel streaming = nullptr;  ///< as `far`, or null; the caller fences afterwards
  std::size_t stripes = stripe_count;

  explicit operator bool() const { return near != nullptr; }
};

/// A contiguous copy.
struct Span {
  const std::uint8_t* src;
  std::uint8_t* dst;
  std::size_t size;
};

using Heads = std::span<const plan::RegionList::Head>;
/// Moves contiguous regions. Those of at least `streaming_size` bytes bypass the cache.
using SpanKernel = void (*)(Heads heads, plan::Shift shift, std::size_t streaming_size);

/// The numbers of the rows on one side, or null if they come in turn.
struct RowNumbers {
  const std::int64_t* index;
  std::size_t last;

  /// Numbers were checked, but are the caller's memory, which another thread may have changed.
  std::size_t operator[](std::size_t position) const {
    return std::min(static_cast<std::size_t>(index[position]), last);
  }
};

struct IndexedRows {
  Stripe start;
  RowNumbers from;
  RowNumbers to;
  std::size_t count;
};
using IndexedKernel = void (*)(const IndexedRows& rows, const Cells& cells, CacheMode mode);

/// A function returns an empty set for what the instruction set has no kernel for.
struct Kernels {
  const char* target;
  /// 0 if the target has none.
  std::size_t vector_bytes;
  /// Indexed by row width; the last serves all wider rows.
  std::array<KernelSet, widest_narrow_row + 2> row_sets;
  /// Streams rows that are whole, aligned lines.
  Kernel streaming_lines;
  /// Fills rows of at least a line from two lines of source that repeat every fill_period bytes.
  Kernel fill_rows;
  /// Scatters packed source rows to a destination where they lie `ways` widths apart.
  KernelSet (*spread)(std::size_t width, std::size_t ways);
  /// Packs rows that lie `ways` widths apart, in a source aligned to the width.
  KernelSet (*deinterleave)(std::size_t width, std::size_t ways);
  /// A cell is `ways` packed rows, one from each of as many packed planes. The destination is
  /// aligned to the width.
  KernelSet (*interleave)(std::size_t width, std::size_t ways);
  /// The reverse: a cell's rows go to as many planes. The source is aligned to the width.
  KernelSet (*split)(std::size_t width, std::size_t ways);
  /// Repeats one row, of at most widest_repeated_row, along a packed destination.
  KernelSet repeat;
  /// A cell is a row of pixels, `along_dst`, that are packed in the destination.
  KernelSet (*shuffle)(const Shuffle& plan);
  KernelSet (*periods)(const Period& plan);
  /// A cell is a Tile. After its one stripe, these take where the next call will start.
  KernelSet direct_tiles;
  KernelSet buffered_tiles;
  IndexedKernel (*indexed)(std::size_t width);
  SpanKernel near_spans;
  SpanKernel far_spans;

  [[nodiscard]] const KernelSet& rows(std::size_t width) const {
    return row_sets[std::min(width, widest_narrow_row + 1)];
  }
};

/// The kernels for the best instruction set that Highway finds on this CPU.
Kernels best_kernels();

/// Orders streaming stores before whatever this thread does next.
void fence_streaming_stores();

}  // namespace pitchwise::cpu
