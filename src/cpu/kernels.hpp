// The inner loops, compiled once for each instruction set in simd/. A kernel's source and
// destination never overlap.
#pragma once

#include <array>
#include <cstddef>
#include <cstdint>

#include "plan/region_list.hpp"

namespace pitchwise::cpu {

inline constexpr std::size_t line_bytes = 64;
/// A thread divides a large copy into this many stripes and alternates between them, so that their
/// cache misses overlap. One core needs about four to keep memory busy.
inline constexpr std::size_t stripe_count = 4;
/// Rows up to this width have a kernel that moves them with no loop.
inline constexpr std::size_t widest_narrow_row = 128;
/// Rows up to this width have kernels for a packed side.
inline constexpr std::size_t widest_packed_row = 8;
/// What the tile buffer on a kernel's stack holds.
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

/// A kernel moves cells that lie a pitch apart. A cell is a row, unless the kernel says otherwise.
struct Cells {
  std::size_t width;
  std::ptrdiff_t src_pitch;
  std::ptrdiff_t dst_pitch;
  /// Within a cell of several rows: the axis along which the destination is packed, and the one
  /// along which the source is closest.
  plan::Axis along_dst;
  plan::Axis along_src;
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

/// A function returns an empty set for what the instruction set has no kernel for.
struct Kernels {
  const char* target;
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
  /// Packs rows of which several fit in 16 bytes; `src_pitch` may be negative or zero.
  KernelSet (*shuffle)(std::size_t width, std::ptrdiff_t src_pitch);
  /// A cell is a tile of at most max_tile_bytes, with rows narrower than a line.
  KernelSet transpose;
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
