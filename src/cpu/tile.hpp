// Transposing any number of axes, one tile at a time. A tile takes the innermost axes of both sides
// together, so that short axes still give runs of whole cache lines.
#pragma once

#include "cpu/tuning.hpp"

namespace pitchwise::cpu {

/// How many steps of each axis a tile has. At most two axes are taken in part.
using TileShape = std::array<std::size_t, plan::Region::max_axes>;

/// The destination must be packed along the first axis, and the source closest along another.
TileShape choose_tile(const plan::Region& region, const Tuning& tuning);

/// What a tile needs to be streamed. It is too large for the stack of a small thread.
struct TileBuffer {
  alignas(line_bytes) std::array<std::uint8_t, max_tile_bytes> bytes;
  /// The source's cache lines, or the first so many.
  std::size_t line_count;
  std::array<std::ptrdiff_t, 768> lines;
};

/// A stack of matrices. Its elements go to the *output*: the destination or, if the tile is
/// buffered, a packed copy of that. All addresses are offsets from the tile's first element.
struct Tile {
  static constexpr std::size_t most_steps = 512;

  /// The axes of `whole` are in the order of the destination. `room` may be null.
  Tile(const plan::Region& whole, TileBuffer* room);

  /// Rows follow each other in the output, and columns in the source.
  std::size_t rows = 1;
  std::size_t columns = 1;
  /// So many go through all rows before the next do. In the destination, the lines of more would
  /// evict
  /// each other if its pitch is a power of two.
  std::size_t columns_at_once = most_steps;
  std::ptrdiff_t element_pitch = 0;
  std::array<std::ptrdiff_t, most_steps> row_sources;
  std::array<std::ptrdiff_t, most_steps> column_outputs;
  /// From the source to the output, by the axes that are neither. It has at least one.
  plan::Region layers;

  // For a buffered tile.
  /// From the buffer to the destination, in runs of its width. It has at least one axis.
  plan::Region runs;
  TileBuffer* buffer;
};

}  // namespace pitchwise::cpu
